import type { BaseChoice } from '../../dataset/git/bases.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { DatasetAccess } from '../../dataset/promises/promise.ts';
import { promisesThatAreOn } from '../../dataset/promises/table.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { violationFinding } from '../../dataset/report/finding.ts';
import type { Errata } from '../../dataset/storage/formats/errata.ts';
import type { Place } from '../../dataset/text/position.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { type HeldOut, isHeldOutEntry } from '../figures/compute/held-out.ts';
import type { HistoryOptions } from '../history/compare-history.ts';
import { licenseFindings, unusedApprovals } from '../licenses/findings.ts';
import { returnedNames } from './returned-names.ts';
import type { LicenseResult } from './review-licenses.ts';

/** The findings that are known before the outputs are rendered. */
export interface BuildFindings {
  licenses: Finding[];
  /** Broken promises, the findings of the other checks on records, and false prose claims. */
  promises: Finding[];
  /** Settings that no longer apply. */
  settings: Finding[];
}

export async function collectFindings(
  dataset: Dataset,
  counts: CorpusCounts,
  licenses: LicenseResult,
  { errata, heldOut }: { errata: Errata; heldOut?: HeldOut },
  bases: BaseChoice,
): Promise<BuildFindings> {
  const { config } = dataset;
  // CEL is slow to load, and only a dataset with claims needs it.
  const proseClaims = Object.keys(config.claims).length > 0 ? await import('./prose-claims.ts') : undefined;
  return {
    licenses: licenseFindings(licenses.reviewed),
    promises: [
      ...counts.findings,
      ...returnedNames(config, errata, counts.figures),
      ...(await checkDataset(dataset, heldOut, { ...bases, errata: errata.entries, digests: counts.digests })),
      ...(proseClaims?.proseClaimFindings(counts.figures, config) ?? []),
    ],
    settings: unusedApprovals(licenses, config),
  };
}

/** Runs each promise's `checkDataset`: the checks that are not part of the main pass over the records. */
async function checkDataset(
  dataset: Dataset,
  heldOut: HeldOut | undefined,
  history: HistoryOptions,
): Promise<Finding[]> {
  const { source, config } = dataset;
  // Imported lazily, because most builds never need to run git.
  const compareWithHistory: DatasetAccess['compareWithHistory'] = async () =>
    (await import('../history/compare-history.ts')).compareWithHistory(dataset, history);

  const isHeldOut = (entry: string): boolean => isHeldOutEntry(heldOut, entry, config);
  const access = { source, mine: config.mine, isHeldOut, compareWithHistory };

  const findings: Finding[] = [];
  for (const { name, checkDataset: check } of promisesThatAreOn(config.promises)) {
    const placeOf = (...keys: string[]): Place => config.placeOf('promises', name, ...keys);
    const violations = await check?.(config.promises[name], { ...access, placeOf });
    findings.push(...(violations ?? []).map(violationFinding));
  }
  return findings;
}
