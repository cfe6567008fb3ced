// Gives the records that name no licence the one that their project's texts have.

import type { Dataset } from '../dataset/open.ts';
import type { LicenseClaim } from '../licenses/claims.ts';
import { citationOf, type ReviewedClaim } from '../licenses/review.ts';
import { type Measurement, measureCorpus } from '../measure/measure-corpus.ts';
import { citationKey } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';

/**
 * The dataset for a build's first pass, which finds the commits to fetch. A custom figure that reads the licence could
 * fail on a record that has none yet, so such figures wait for a second pass.
 */
export function beforeIdentification(dataset: Dataset): Dataset {
  const { config } = dataset;
  const readsLicense = config.licenses.texts && /role\W+license\b|byLicense/.test(JSON.stringify(config.custom));
  return readsLicense ? { ...dataset, config: { ...config, custom: {} } } : dataset;
}

/** The first pass's observation, made again if any licence has been identified since. */
export async function afterIdentification(
  dataset: Dataset,
  first: Measurement,
  rulings: ReviewedClaim[],
  { mayBeEmpty }: { mayBeEmpty?: boolean },
): Promise<Measurement> {
  const licenses = new Map(
    rulings.flatMap(({ claim, outcome }) => (outcome.status === 'identified' ? [[claim, outcome.license]] : [])),
  );
  if (dataset.isCorpusAbsent) return requireSameLicenses(dataset, first, licenses);
  if (licenses.size === 0 && beforeIdentification(dataset) === dataset) return first;

  const identified = new Map<string, string>();
  for (const [claim, license] of licenses) {
    const citation = citationOf(claim);
    if (citation) identified.set(citationKey(citation), license);
  }
  const second = await measureCorpus({ ...dataset, config: { ...dataset.config, identified } }, mayBeEmpty);
  return { ...second, claims: first.claims.map((claim) => ({ ...claim, identified: licenses.get(claim) })) };
}

/** Without the records, the lock's figures cannot follow a text that is now read as another licence. */
function requireSameLicenses(
  { config }: Dataset,
  locked: Measurement,
  licenses: Map<LicenseClaim, string>,
): Measurement {
  const changed = [...licenses].find(([{ identified }, license]) => identified !== undefined && identified !== license);
  if (!changed) return locked;
  const [{ project, identified }, license] = changed;
  const message = `The licence of ${project} is now identified as ${license}, and the lock's figures have ${identified}. That change needs the records, and the external corpus is not here. Download the corpus, and run \`datasheet build\`.`;
  throw new DatasheetError('bad-input', message, config.placeOf('licenses', 'approved'));
}
