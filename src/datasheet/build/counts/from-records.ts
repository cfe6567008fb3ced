import { jobKey, jobOf } from '../../../dataset/count/job.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { citationKey } from '../../../dataset/records/citation.ts';
import { valueDigest } from '../../../dataset/records/record-digest.ts';
import { keyOf, ValueCache } from '../../../dataset/storage/cache/value-cache.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { describeFiles } from '../../exports/contents/describe-files.ts';
import { countBySpec } from '../../figures/compute/collectors.ts';
import { computeFigures } from '../../figures/compute/compute-figures.ts';
import { countCorpus } from '../../figures/compute/count-corpus.ts';
import { citationOf } from '../../licenses/review.ts';
import { withStoredLicenses } from '../../licenses/stored-licenses.ts';
import { beforeIdentification } from '../identified-licenses.ts';
import type { CountSource } from './source.ts';

export const fromRecords: CountSource = {
  async figures(dataset, { mayBeEmpty, onNote } = {}) {
    const computed = await computeFigures(await withStoredLicenses(dataset), { mayBeEmpty });
    for (const { message } of computed.comparisons.findings) onNote?.(message);
    return computed;
  },

  count: (dataset, mayBeEmpty) => countCorpus(beforeIdentification(dataset), mayBeEmpty),

  async withLicenses(dataset, first, licenses, mayBeEmpty) {
    if (licenses.size === 0 && beforeIdentification(dataset) === dataset) return first;
    const identified = new Map<string, string>();
    for (const [claim, license] of licenses) {
      const citation = citationOf(claim);
      if (citation) identified.set(citationKey(citation), license);
    }
    const second = await countCorpus({ ...dataset, config: { ...dataset.config, identified } }, mayBeEmpty);
    return { ...second, claims: first.claims.map((claim) => ({ ...claim, identified: licenses.get(claim) })) };
  },

  async example(dataset, digests) {
    const corpus = withoutDates(dataset);
    const spec = { name: 'example' } as const;
    // With the files' hashes known, an unchanged corpus need not be read at all.
    const cache = corpus.skip || corpus.countOptions?.cache === false ? undefined : new ValueCache('counts');
    const keyFor = (hashes: Map<string, string>): string =>
      keyOf([jobKey(jobOf(corpus.config, spec)), corpus.files.map(({ path }) => [path, hashes.get(path)])]);
    const cached = await cache?.get<string>(keyFor(digests));
    if (cached !== undefined) return cached;
    const found = await countBySpec(corpus, spec);
    await cache?.set(keyFor(found.digests), found.result);
    return found.result;
  },

  async recordsDigest(dataset) {
    const sums: string[] = [];
    for (const name of [undefined, ...distinct(Object.keys(dataset.config.sets))]) {
      const files = name === undefined ? dataset.files : dataset.sets.filter(({ set }) => set === name);
      const { result } = await countBySpec({ ...withoutDates(dataset), files }, { name: 'digest' });
      sums.push(`${name ?? ''} ${result}`);
    }
    return valueDigest(sums);
  },

  files: describeFiles,
};

/** Reading the dates may need a day and month order that only the main pass finds. */
function withoutDates(dataset: Dataset): Dataset {
  const { config } = dataset;
  return {
    ...dataset,
    config: { ...config, roles: { ...config.roles, date: false, authored: false, validated: false } },
  };
}
