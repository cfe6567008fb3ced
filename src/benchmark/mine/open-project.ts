import type { Config } from '../../dataset/config/config.ts';
import { coveringEntry } from '../../dataset/config/removed.ts';
import { resolveMirror } from '../../dataset/open.ts';
import { HEADER_SEARCH_LENGTH } from '../../dataset/records/feed.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { UnknownObject } from '../../dataset/upstream/fetch-errors.ts';
import { History } from '../../dataset/upstream/history.ts';
import { findMirror } from '../../dataset/upstream/mirror.ts';
import { rememberingStore } from '../../dataset/upstream/remembering-store.ts';
import { Remote } from '../../dataset/upstream/remote.ts';
import { withRemoteHead } from '../../dataset/upstream/remote-store.ts';
import { Revision, UpstreamError } from '../../dataset/upstream/repository.ts';
import type { Retries } from '../../dataset/upstream/retries.ts';
import { fetchUrl } from '../../dataset/upstream/url.ts';
import {
  type CheckLicense,
  foreignLicense,
  headOf,
  LicenseReader,
  type LicenseVerdict,
  licenseChecker,
  readPolicy,
} from '../../datasheet/for-benchmark.ts';
import type { Project } from './project-list.ts';

export interface OpenProject {
  history: History;
  /** The commit at the tip of the default branch. */
  head: string;
  /** Judges the nearest licence above the files at `paths`, and those files' headers before and after the commit. */
  licenseAt(commit: string, paths: string[]): Promise<LicenseVerdict>;
}

type Refusal = { refused: string };

/** Enough of a file for `headOf`, whatever its characters. */
const HEAD_BYTES = 4 * HEADER_SEARCH_LENGTH;
const NO_COMMIT = 'its default branch has no commit';

/**
 * Opens a project's history, unless it is under `removed` or the licence at the tip of its default branch is refused.
 * A refused project is not cloned. Throws an `UpstreamError` if the repository is unavailable.
 */
export async function openProject(
  project: Project,
  config: Config,
  options: BuildOptions & { retries: Retries },
): Promise<OpenProject | Refusal> {
  const cited = { project: project.name, url: project.url };
  if (coveringEntry(config.removed, cited) !== undefined) return { refused: 'under `removed` in datasheet.yaml' };
  const check = licenseChecker(readPolicy(config), await LicenseReader.load());

  const mirror = resolveMirror(options);
  if (mirror) return openClone(new History(findMirror(mirror, project.name)), check);
  const url = fetchUrl(cited, config);
  const remote = options.offline
    ? undefined
    : new Remote(url, config.licenses.timeout, options.retries, options.githubToken);
  if (remote) {
    const verdict = await checkRemoteHead(remote, check);
    if ('refused' in verdict) return verdict;
  }
  return openClone(await History.cached(url, [], remote), check);
}

async function checkRemoteHead(remote: Remote, check: CheckLicense): Promise<LicenseVerdict> {
  try {
    return await withRemoteHead(remote, (store) => check(new Revision(rememberingStore(store), 'HEAD')));
  } catch (error) {
    throw error instanceof UnknownObject ? new UpstreamError('unreachable', NO_COMMIT) : error;
  }
}

async function openClone(history: History, check: CheckLicense): Promise<OpenProject | Refusal> {
  const head = await history.head();
  if (!head) throw new UpstreamError('unreachable', NO_COMMIT);
  const store = rememberingStore(history.store);
  const atHead = await check(new Revision(store, head.id));
  if ('refused' in atHead) return atHead;

  async function licenseAt(commit: string, paths: string[]): Promise<LicenseVerdict> {
    const [parent = `${commit}^`] = (await history.commit(commit))?.parents ?? [];
    const [verdict, files] = await Promise.all([
      check(new Revision(store, commit), paths),
      history.readFiles(paths.flatMap((path) => [commit, parent].map((id) => ({ commit: id, path })))),
    ]);
    if ('refused' in verdict) return verdict;
    const heads = new Set(files.map((file) => headOf(file?.toString('utf8', 0, HEAD_BYTES) ?? '')));
    const foreign = [...heads].map((head) => foreignLicense(head, verdict.license)).find(Boolean);
    return foreign ? { refused: `unclear licence: a file is marked as ${foreign}, not ${verdict.license}` } : verdict;
  }
  return { history, head: head.id, licenseAt };
}
