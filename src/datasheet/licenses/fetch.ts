import pLimit from 'p-limit';
import type { Config } from '../../dataset/config/config.ts';
import { type Citation, citationKey } from '../../dataset/records/citation.ts';
import { projectKey } from '../../dataset/records/project.ts';
import type { OnProgress } from '../../dataset/report/progress.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { counted } from '../../dataset/text/phrases.ts';
import { Throttled } from '../../dataset/upstream/fetch-errors.ts';
import { Mirror } from '../../dataset/upstream/mirror.ts';
import { Remote } from '../../dataset/upstream/remote.ts';
import { withRemote } from '../../dataset/upstream/remote-store.ts';
import { type ObjectStore, Revision, UpstreamError } from '../../dataset/upstream/repository.ts';
import { Retries, THROTTLED_REMEDY } from '../../dataset/upstream/retries.ts';
import { fetchUrl } from '../../dataset/upstream/url.ts';
import { resolveTexts } from './choose-files.ts';
import type { TextLookup } from './license-text.ts';
import type { Listings } from './record-folders.ts';
import type { FetchResumeCache } from './resume-cache.ts';

export interface WantedCitation extends Citation {
  url?: string;
}

interface FetchOptions {
  config: Config;
  mirror?: string;
  resumeCache?: FetchResumeCache;
  githubToken?: string;
  retryDelayMs?: number;
  onProgress?: OnProgress;
}

type Batch = [WantedCitation, ...WantedCitation[]];

const CONCURRENCY = 6;

/**
 * Fetches each citation's licence texts from the mirror, or else from the network. A network error that outlasts the
 * retries fails the whole call.
 */
export async function fetchTexts(wanted: WantedCitation[], options: FetchOptions): Promise<Map<string, TextLookup>> {
  const batches = [...groupBy(wanted, ({ project, url }) => `${projectKey(project)}\0${url}`).values()];
  const lookups = new Map<string, TextLookup>();
  const failures: { project: string; error: unknown }[] = [];
  let done = 0;
  let failuresInARow = 0;
  const report = (notice?: string): void =>
    options.onProgress?.({ task: 'fetch', done, total: batches.length, ...(notice && { notice }) });
  const retries = new Retries(report, options.retryDelayMs);
  const mirror = options.mirror ? new Mirror(options.mirror) : undefined;

  const fetching = pLimit(CONCURRENCY).map(batches, async (batch) => {
    // After this many failures in a row the network is probably down, so skip the remaining projects.
    if (failuresInARow >= CONCURRENCY) return;
    try {
      for (const [key, lookup] of await fetchBatch(batch, options, retries, mirror)) {
        if (lookups.get(key)?.status !== 'found') lookups.set(key, lookup);
        if (lookup.status === 'found' && !mirror) options.resumeCache?.save(key, lookup.texts);
      }
      failuresInARow = 0;
    } catch (error) {
      failures.push({ project: batch[0].project, error });
      failuresInARow += error instanceof UpstreamError ? 1 : Infinity;
    }
    done++;
    report();
  });
  await fetching.finally(() => mirror?.close());

  const failure =
    failures.find(({ error }) => !(error instanceof UpstreamError)) ??
    failures.find(({ error }) => error instanceof Throttled) ??
    failures[0];
  if (!failure) return lookups;
  if (!(failure.error instanceof UpstreamError)) throw failure.error;
  const others = failures.length > 1 ? ` and ${counted(failures.length - 1, 'other project')}` : '';
  const again = failure.error instanceof Throttled ? THROTTLED_REMEDY : 'Run the command again.';
  const skipped =
    done < batches.length ? `, so ${counted(batches.length - done, 'more was', 'more were')} not tried` : '';
  const remedy = `${again} What has arrived is kept. With local clones, pass \`--mirror DIR\`.`;
  throw new DatasheetError(
    'network',
    `Fetching from ${failure.project}${others} kept failing (${failure.error.message})${skipped}. ${remedy}`,
  );
}

async function fetchBatch(
  batch: Batch,
  { config, githubToken }: FetchOptions,
  retries: Retries,
  mirror: Mirror | undefined,
): Promise<[string, TextLookup][]> {
  const job = async (store: ObjectStore): Promise<[string, TextLookup][]> => {
    const listings: Listings = new Map();
    const pending = batch.map(async (citation): Promise<[string, TextLookup]> => {
      return [
        citationKey(citation),
        await resolveTexts(new Revision(store, citation.commit), citation, listings).catch(asLookup),
      ];
    });
    // Wait for every read, even if one fails, because the temporary repository is deleted afterwards.
    await Promise.allSettled(pending);
    return Promise.all(pending);
  };
  try {
    if (mirror) return await mirror.withProject(batch[0].project, job);
    const remote = new Remote(fetchUrl(batch[0], config), config.licenses.timeout, retries, githubToken);
    return await withRemote(remote, distinct(batch.map(({ commit }) => commit)), job);
  } catch (error) {
    const lookup = asLookup(error);
    return batch.map((citation) => [citationKey(citation), lookup]);
  }
}

function asLookup(error: unknown): TextLookup {
  if (error instanceof UpstreamError && (error.kind === 'missing' || error.kind === 'unreachable')) {
    return { status: error.kind, reason: error.message };
  }
  throw error;
}
