import { posix } from 'node:path';
import { CONFIG_FILE } from '../../dataset/config/config.ts';
import { LOCK_FILE } from '../../dataset/config/output-files.ts';
import { countRecords } from '../../dataset/count/count-records.ts';
import { git } from '../../dataset/git/git.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import type { Dataset } from '../../dataset/open.ts';
import { keySet } from '../../dataset/records/collector.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import { distinct } from '../../dataset/text/order.ts';
import { corpusAt, corpusNow, countCommitted, ignoreContentError } from './history.ts';

/** A folder with one of these files is a dataset. */
const MARKERS = [CONFIG_FILE, LOCK_FILE];

/** Opens the dataset in a commit, in whichever folder it was then. Returns undefined if the commit does not have it. */
export async function findDataset(commit: CommitSource, dataset: Dataset): Promise<CommitSource | undefined> {
  for (const marker of MARKERS) if (await commit.blob?.(marker)) return commit;
  const moved = await mostAlike(await abandonedFolders(commit, dataset), dataset);
  if (moved) return moved;

  // The corpus may be older than its config. Then it is where the defaults say, or where today's config says.
  const withConfig: CommitSource = {
    ...commit,
    read: (path) => (path === CONFIG_FILE ? dataset.source : commit).read(path),
  };
  for (const source of [commit, withConfig])
    if ((await corpusAt(source, dataset.config)).files.length > 0) return source;
  return undefined;
}

/** Lists the commit's datasets that are no longer in their folder: the config, the lock or the whole corpus has gone. */
async function abandonedFolders(commit: CommitSource, dataset: Dataset): Promise<CommitSource[]> {
  const { top, prefix } = commit.checkout;
  const markers = commit.allPaths().filter((path) => MARKERS.includes(posix.basename(path)));
  if (markers.length === 0) return [];
  // A sparse checkout leaves files off the disk that have not gone. git tags those with `S`.
  const tagged = new Set(String(await git(['ls-files', '-t', '-z'], { cwd: top })).split('\0'));
  const hasGone = async (path: string): Promise<boolean> =>
    !tagged.has(`S ${path}`) && !(await dataset.source.open(posix.relative(`/${prefix}`, `/${path}`)));
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

  const abandoned: CommitSource[] = [];
  for (const folder of distinct(markers.map(folderOf))) {
    const source = commit.inFolder(folder);
    const own = markers.filter((path) => folderOf(path) === folder);
    if (own.some((path) => tagged.has(`S ${path}`))) continue;
    const files = (await corpusAt(source, dataset.config).catch(ignoreContentError))?.files ?? [];
    const corpusGone = await Promise.all(files.map(({ path }) => hasGone(posix.join(folder, path))));
    if (corpusGone.every(Boolean) || (await Promise.all(own.map(hasGone))).some(Boolean)) abandoned.push(source);
  }
  return abandoned;
}

/** Chooses the candidate whose records and ids overlap the dataset's the most. One with no overlap is another dataset. */
async function mostAlike(candidates: CommitSource[], dataset: Dataset): Promise<CommitSource | undefined> {
  if (candidates.length === 0 || dataset.isCorpusAbsent) return undefined;
  const keys = keySet(({ fields, role: { id, project } }) => [
    valueDigest(fields),
    ...(id === undefined ? [] : [JSON.stringify([project, id])]),
  ]);
  const { result: current } = await countRecords(corpusNow(dataset), keys);
  let best: { source?: CommitSource; overlap: number } = { overlap: 0 };
  for (const source of candidates) {
    const corpus = await corpusAt(source, dataset.config);
    const old = [...((await countCommitted(source, corpus, keys).catch(ignoreContentError)) ?? [])];
    const shared = old.filter((key) => current.has(key)).length;
    const overlap = shared / (old.length + current.size - shared);
    if (overlap > best.overlap) best = { source, overlap };
  }
  return best.source;
}
