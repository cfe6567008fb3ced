// Tries the promises on a corpus for `init`, which switches on those that the corpus already keeps.

import type { Dataset } from '../../dataset/open.ts';
import type { Violation } from '../../dataset/promises/promise.ts';
import type { PromiseName } from '../../dataset/promises/table.ts';
import { ALL_PROMISES } from '../../dataset/promises/table.ts';
import type { Collector } from '../../dataset/records/collector.ts';
import { combine } from '../../dataset/records/collector.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { ComputedFigures } from '../figures/compute/compute-figures.ts';
import { outlineOf } from '../figures/compute/count-corpus.ts';
import { uncoveredChangesSince } from '../history/changed-records.ts';
import { openBases } from '../history/history.ts';

/** Whether the corpus keeps each promise. The value is undefined for a promise that does not apply to the corpus. */
export type KeptPromises = Partial<Record<PromiseName, boolean>>;

const OFFERED = ALL_PROMISES.flatMap(({ offer, ...promise }) => (offer ? { ...promise, offer } : []));

/** Combines the offered promises' record checks into one collector, whose result is the violations by promise name. */
export function offeredChecks(): Collector<unknown, Record<string, Violation[]>> {
  return combine(
    Object.fromEntries(
      OFFERED.flatMap(({ name, offer, checkRecords }) =>
        checkRecords ? [[name, checkRecords(offer.value)] as const] : [],
      ),
    ),
  );
}

export async function keptPromises(
  { dataset, coverage, duplicates }: ComputedFigures<unknown>,
  violations: Record<string, Violation[]>,
): Promise<KeptPromises> {
  const kept: KeptPromises = {};
  for (const { name, offer, whatIsMissing, checkDuplicates } of OFFERED) {
    if (whatIsMissing?.(offer.value, outlineOf(dataset, coverage))) continue;
    if (name === 'appendOnly') kept[name] = await isAppendOnly(dataset);
    else if (checkDuplicates)
      kept[name] = duplicates.count === null ? undefined : checkDuplicates(duplicates).length === 0;
    else kept[name] = violations[name] && violations[name].length === 0;
  }
  return kept;
}

/** Whether the last commit and the work tree left every earlier record unchanged. Undefined without usable history. */
async function isAppendOnly(dataset: Dataset): Promise<boolean | undefined> {
  try {
    const bases = await openBases(dataset.root, { ci: {} });
    for (const base of bases ?? []) if ((await uncoveredChangesSince(base, dataset, [])).length > 0) return false;
    return bases && true;
  } catch (error) {
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
