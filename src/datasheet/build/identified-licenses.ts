// A record that names no licence gets the licence identified from its project's licence texts.

import type { Dataset } from '../../dataset/open.ts';
import { NO_LICENSE } from '../../dataset/records/citation.ts';
import type { LicenseClaim } from '../licenses/claims.ts';
import type { ReviewedClaim } from '../licenses/review.ts';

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

export function identifiedLicenses(reviewed: ReviewedClaim[]): Map<LicenseClaim, string> {
  return new Map(
    reviewed.flatMap(({ claim, outcome }) => {
      if (outcome.status === 'unlicensed') return [[claim, NO_LICENSE]];
      return outcome.status === 'identified' ? [[claim, outcome.license]] : [];
    }),
  );
}
