// A record that names no licence gets the licence identified from its project's licence texts.

import type { Dataset } from '../../dataset/open.ts';
import { citationKey } from '../../dataset/records/citation.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { type CorpusCounts, countCorpus } from '../figures/compute/count-corpus.ts';
import type { LicenseClaim } from '../licenses/claims.ts';
import { citationOf, type ReviewedClaim } from '../licenses/review.ts';

/**
 * Returns the dataset for a build's first pass, which finds the commits to fetch. If any custom figure reads the licence,
 * all custom figures wait for the second pass, because that figure could fail on a record with no licence yet.
 */
export function beforeIdentification(dataset: Dataset): Dataset {
  const { config } = dataset;
  const readsLicense = config.licenses.texts && /role\W+license\b|byLicense/.test(JSON.stringify(config.custom));
  return readsLicense ? { ...dataset, config: { ...config, custom: {} } } : dataset;
}

export function awaitsIdentification(reviewed: ReviewedClaim[]): boolean {
  return reviewed.some(({ claim, outcome }) => claim.license === undefined && outcome.status === 'unfetched');
}

/** Counts the corpus again with the identified licences. Returns `first` if a second pass would change nothing. */
export async function afterIdentification(
  dataset: Dataset,
  first: CorpusCounts,
  reviewed: ReviewedClaim[],
  { mayBeEmpty }: { mayBeEmpty?: boolean },
): Promise<CorpusCounts> {
  const licenses = new Map(
    reviewed.flatMap(({ claim, outcome }) => (outcome.status === 'identified' ? [[claim, outcome.license]] : [])),
  );
  if (dataset.isCorpusAbsent) return requireSameLicenses(dataset, first, licenses);
  if (licenses.size === 0 && beforeIdentification(dataset) === dataset) return first;

  const identified = new Map<string, string>();
  for (const [claim, license] of licenses) {
    const citation = citationOf(claim);
    if (citation) identified.set(citationKey(citation), license);
  }
  const second = await countCorpus({ ...dataset, config: { ...dataset.config, identified } }, mayBeEmpty);
  return { ...second, claims: first.claims.map((claim) => ({ ...claim, identified: licenses.get(claim) })) };
}

/**
 * Throws if a licence is now identified differently from the lock, because the figures cannot be updated without the
 * records.
 */
function requireSameLicenses(
  { config }: Dataset,
  locked: CorpusCounts,
  licenses: Map<LicenseClaim, string>,
): CorpusCounts {
  const changed = [...licenses].find(([{ identified }, license]) => identified !== undefined && identified !== license);
  if (!changed) return locked;
  const [{ project, identified }, license] = changed;
  const message = `The licence of ${project} is now identified as ${license}, and the lock's figures have ${identified}. That change needs the records, and the external corpus is not here. Download the corpus, and run \`datasheet build\`.`;
  throw new DatasheetError('bad-input', message, config.placeOf('licenses', 'approved'));
}
