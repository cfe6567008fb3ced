import { jobKey, jobOf } from '../../../dataset/count/job.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { keyOf, ValueCache } from '../../../dataset/storage/cache/value-cache.ts';
import { countBySpec } from '../../figures/compute/collectors.ts';

/**
 * Finds the text of the `example` block, in a pass of its own. `digests` are the files' hashes from the main pass, with
 * which an unchanged corpus is not read again. Returns undefined if there is no record to show.
 */
export async function findExample(dataset: Dataset, digests: Map<string, string>): Promise<string | undefined> {
  const { files, lock, skip, countOptions } = dataset;
  if (dataset.isCorpusAbsent) return lock?.external?.example;

  // Dates play no part in the choice, and reading them may need a day and month order that only the main pass finds.
  const config = { ...dataset.config, roles: { ...dataset.config.roles, date: false, validated: false } as const };
  const cache = skip || countOptions?.cache === false ? undefined : new ValueCache('counts');
  const keyFor = (hashes: Map<string, string>): string =>
    keyOf([jobKey(jobOf(config, { name: 'example' })), files.map(({ path }) => [path, hashes.get(path)])]);
  const cached = await cache?.get<string>(keyFor(digests));
  if (cached !== undefined) return cached;

  const found = await countBySpec({ ...dataset, config }, { name: 'example' });
  await cache?.set(keyFor(found.digests), found.result);
  return found.result;
}
