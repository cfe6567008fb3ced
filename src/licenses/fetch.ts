import pLimit from 'p-limit';
import type { Config } from '../config/config.ts';
import { type Citation, citationKey, type TextLookup } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy } from '../model/order.ts';
import { counted } from '../model/phrases.ts';
import type { OnProgress } from '../model/progress.ts';
import { projectKey } from '../model/project.ts';
import { openMirror } from '../upstream/mirror.ts';
import { withRemote } from '../upstream/remote.ts';
import { type ObjectStore, Revision, UpstreamError } from '../upstream/repository.ts';
import { fetchUrl } from '../upstream/url.ts';
import { resolveTexts } from './resolve.ts';
import type { FetchResumeCache } from './resume-cache.ts';

export interface WantedCitation extends Citation {
  url?: string;
}

export interface FetchOptions {
  config: Config;
  mirror?: string;
  resumeCache?: FetchResumeCache;
  retryDelayMs?: number;
  onProgress?: OnProgress;
}

type Batch = [WantedCitation, ...WantedCitation[]];

const AT_ONCE = 6;

/** Looks citations up in the mirror, or else on the network. A network fault fails the whole call. */
export async function fetchTexts(wanted: WantedCitation[], options: FetchOptions): Promise<Map<string, TextLookup>> {
  const batches = [...groupBy(wanted, ({ project, url }) => `${projectKey(project)}\0${url}`).values()];
  const lookups = new Map<string, TextLookup>();
  const faults: { project: string; error: unknown }[] = [];
  let [done, faultsInARow] = [0, 0];

  await pLimit(AT_ONCE).map(batches, async (batch) => {
    // With the network down, every other project would spend its retries too.
    if (faultsInARow >= AT_ONCE) return;
    try {
      for (const [key, lookup] of await fetchBatch(batch, options)) {
        if (lookups.get(key)?.status !== 'found') lookups.set(key, lookup);
        if (lookup.status === 'found' && !options.mirror) options.resumeCache?.save(key, lookup.texts);
      }
      faultsInARow = 0;
    } catch (error) {
      faults.push({ project: batch[0].project, error });
      faultsInARow += error instanceof UpstreamError ? 1 : Infinity;
    }
    options.onProgress?.({ task: 'fetch', done: ++done, total: batches.length });
  });

  const fault = faults.find(({ error }) => !(error instanceof UpstreamError)) ?? faults[0];
  if (!fault) return lookups;
  if (!(fault.error instanceof UpstreamError)) throw fault.error;
  const others = faults.length > 1 ? ` and ${counted(faults.length - 1, 'other project')}` : '';
  const remedy = 'Run the command again: what has arrived is kept. With local clones, pass `--mirror DIR`.';
  throw new DatasheetError(
    'network',
    `Fetching from ${fault.project}${others} kept failing (${fault.error.message}). ${remedy}`,
  );
}

async function fetchBatch(
  batch: Batch,
  { config, mirror, retryDelayMs }: FetchOptions,
): Promise<[string, TextLookup][]> {
  const job = async (store: ObjectStore): Promise<[string, TextLookup][]> => {
    const pending = batch.map(async (citation): Promise<[string, TextLookup]> => {
      return [
        citationKey(citation),
        await resolveTexts(new Revision(store, citation.commit), citation).catch(asLookup),
      ];
    });
    // The scratch repository must outlast every reader, even when one has failed.
    await Promise.allSettled(pending);
    return Promise.all(pending);
  };
  try {
    if (mirror) return await job(openMirror(mirror, batch[0].project));
    const remote = { url: fetchUrl(batch[0], config), timeout: config.licenses.timeout, retryDelayMs };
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
