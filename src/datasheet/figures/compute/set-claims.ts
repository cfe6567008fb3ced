import type { Config } from '../../../dataset/config/config.ts';
import { coveringEntry } from '../../../dataset/config/removed.ts';
import type { Role } from '../../../dataset/records/record.ts';
import type { LicenseClaim } from '../../licenses/claims.ts';
import { readPolicy, refuseClaim } from '../../licenses/policy.ts';
import type { Coverage } from '../coverage.ts';

interface SetClaims {
  /** The claims to review with the corpus's. */
  claims: LicenseClaim[];
  /** The sets that have records of their own, and lack a role that the review needs. The datasheet names them. */
  unreviewedSets: string[];
}

/**
 * Chooses the sets' licence claims to review. A set's records are published too, so their projects must be credited.
 * Where a set lacks the roles for that, it still may not have a removed project or name a licence that is not allowed.
 */
export function selectSetClaims(
  config: Config,
  corpus: Coverage,
  sets: { name: string; coverage: Coverage; claims: LicenseClaim[] }[],
): SetClaims {
  const selected: SetClaims = { claims: [], unreviewedSets: [] };
  for (const { name, coverage, claims } of sets) {
    const policy = readPolicy(config);
    const { texts } = config.licenses;
    const matchesCorpus = (role: Role): boolean => coverage.roles.has(role) === corpus.roles.has(role);
    const hasOwnRecords = !config.sets[name]?.subset && coverage.records > 0;
    const isReviewed =
      hasOwnRecords &&
      matchesCorpus('project') &&
      (matchesCorpus('commit') || !texts) &&
      (matchesCorpus('license') || (texts && coverage.roles.has('commit')));
    if (hasOwnRecords && !isReviewed) selected.unreviewedSets.push(name);
    for (const claim of claims) {
      const isRefused = claim.license !== undefined && refuseClaim(claim.license, policy);
      if (isReviewed || isRefused || coveringEntry(config.removed, claim))
        selected.claims.push({ ...claim, isOutside: true });
    }
  }
  return selected;
}
