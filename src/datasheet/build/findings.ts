import type { BaseChoice } from '../../dataset/git/bases.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { DatasetAccess } from '../../dataset/promises/promise.ts';
import { promisesThatAreOn } from '../../dataset/promises/table.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { violationFinding } from '../../dataset/report/finding.ts';
import type { Errata } from '../../dataset/storage/formats/errata.ts';
import type { Place } from '../../dataset/text/position.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { isHeldOutEntry, loadHeldOut } from '../figures/compute/held-out.ts';
import { compareAhead } from '../history/compare-ahead.ts';
import type { HistoryOptions } from '../history/compare-history.ts';
import { removedNameFindings } from './removed-names.ts';

/** Reports the broken promises, the findings of the other checks on records, and the false prose claims. */
export async function datasetFindings(
  dataset: Dataset,
  { findings, figures, digests }: CorpusCounts,
  errata: Errata,
  bases: BaseChoice,
): Promise<Finding[]> {
  const { config } = dataset;
  // CEL is slow to load, and only a dataset with claims needs it.
  const proseClaims = Object.keys(config.claims).length > 0 ? await import('./prose-claims.ts') : undefined;
  return [
    ...findings,
    ...removedNameFindings(config, errata, figures),
    ...(await checkDataset(dataset, { ...bases, errata: errata.entries, digests })),
    ...(proseClaims?.proseClaimFindings(figures, config) ?? []),
  ];
}

/** Starts the slow part of the check of `appendOnly`. Give it to `openDataset` as `onListed`. */
export async function startChecks(dataset: Dataset): Promise<void> {
  if (dataset.config.promises.appendOnly) await compareAhead(dataset);
}

/** Runs each promise's `checkDataset`: the checks that are not part of the main pass over the records. */
async function checkDataset(dataset: Dataset, history: HistoryOptions): Promise<Finding[]> {
  const { source, config } = dataset;
  const heldOut = await loadHeldOut(dataset);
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
