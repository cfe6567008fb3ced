import { groupBy } from '../../dataset/text/order.ts';
import { clusteredInterval, differenceInterval } from './interval.ts';
import type { ScoredRecord } from './match-results.ts';
import { isSkipped, isSolved, mean, type Repeats, repeatsOf } from './repeats.ts';
import type { Systems } from './systems.ts';

/** The ends of a 95% interval. Null if the records are from fewer than two clusters. */
export interface Interval {
  low: number | null;
  high: number | null;
}

/** Two systems on the records that could be graded for both. */
export interface Comparison extends Interval {
  records: number;
  both: number;
  onlyThis: number;
  onlyOther: number;
  /** This system's rate minus the other's. Null if there is no record. */
  difference: number | null;
}

export interface ScoreRow extends Interval {
  name: 'all' | 'clean' | 'since' | 'cleanSince';
  solved: number;
  records: number;
  /** How many more records the row would have, had their answers not been skipped. */
  skipped: number;
  /** Null if there is no record. */
  rate: number | null;
  /** For results that list paths or projects: the means over all records and runs. */
  precision?: number | null;
  recall?: number | null;
  repeats?: Repeats;
  against?: Comparison;
}

const IS_IN_ROW: Record<ScoreRow['name'], (record: ScoredRecord) => boolean> = {
  all: () => true,
  clean: ({ isClean }) => isClean,
  since: ({ isSince }) => isSince,
  cleanSince: ({ isClean, isSince }) => isClean && isSince,
};

const NO_INTERVAL: Interval = { low: null, high: null };

/** Scores those of the records that belong in the row `name`. */
export function rowOf(name: ScoreRow['name'], all: ScoredRecord[], systems: Systems): ScoreRow {
  const inRow = all.filter(IS_IN_ROW[name]);
  const records = inRow.filter(({ runs }) => !isSkipped(runs));
  const results = records.map(({ runs }) => runs);
  const solved = results.filter(isSolved).length;
  const meanOf = (figure: 'precision' | 'recall'): number | null =>
    mean(results.flat().map((result) => result?.[figure] ?? 0));
  const clusters = clustersOf(records).map((some) => ({
    solved: some.filter(({ runs }) => isSolved(runs)).length,
    records: some.length,
  }));
  return {
    name,
    solved,
    records: records.length,
    skipped: inRow.length - records.length,
    rate: records.length > 0 ? solved / records.length : null,
    ...(clusteredInterval(clusters) ?? NO_INTERVAL),
    ...(systems.lists && { precision: meanOf('precision'), recall: meanOf('recall') }),
    ...(systems.runs.length > 1 && { repeats: repeatsOf(results, systems.runs.length) }),
    ...(systems.otherRuns.length > 0 && { against: compare(records.filter(isCompared)) }),
  };
}

/** Whether the other system was run on the record's split, and its answer could be graded. */
export function isCompared({ otherRuns }: ScoredRecord): boolean {
  return otherRuns.length > 0 && !isSkipped(otherRuns);
}

function compare(records: ScoredRecord[]): Comparison {
  const count = (some: ScoredRecord[], byThis: boolean, byOther: boolean): number =>
    some.filter(({ runs, otherRuns }) => isSolved(runs) === byThis && isSolved(otherRuns) === byOther).length;
  const leadIn = (some: ScoredRecord[]): number => count(some, true, false) - count(some, false, true);
  const clusters = clustersOf(records).map((some) => ({ lead: leadIn(some), records: some.length }));
  return {
    records: records.length,
    both: count(records, true, true),
    onlyThis: count(records, true, false),
    onlyOther: count(records, false, true),
    difference: records.length > 0 ? leadIn(records) / records.length : null,
    ...(differenceInterval(clusters) ?? NO_INTERVAL),
  };
}

/** Groups records by project, or else by module. A record with neither is a cluster of its own. */
function clustersOf(records: ScoredRecord[]): ScoredRecord[][] {
  let unnamed = 0;
  const keyOf = ({ project, module }: ScoredRecord): string => project ?? (module ? `\0${module}` : `\0\0${unnamed++}`);
  return [...groupBy(records, keyOf).values()];
}
