import { groupBy } from '../../dataset/text/order.ts';
import { clusteredInterval } from './interval.ts';
import type { ScoredRecord } from './match-results.ts';

export interface ScoreRow {
  name: 'all' | 'clean' | 'since' | 'cleanSince';
  solved: number;
  records: number;
  /** How many more records the row would have, had their answers not been skipped. */
  skipped: number;
  /** Null if there is no record. */
  rate: number | null;
  /** The ends of the 95% interval. Null if the records are from fewer than two projects. */
  low: number | null;
  high: number | null;
}

const IS_IN_ROW: Record<ScoreRow['name'], (record: ScoredRecord) => boolean> = {
  all: () => true,
  clean: ({ isClean }) => isClean,
  since: ({ isSince }) => isSince,
  cleanSince: ({ isClean, isSince }) => isClean && isSince,
};

/** Scores those of the records that belong in the row `name`. */
export function rowOf(name: ScoreRow['name'], all: ScoredRecord[]): ScoreRow {
  const inRow = all.filter(IS_IN_ROW[name]);
  const records = inRow.filter(({ result }) => !result?.isSkipped);
  const count = (some: ScoredRecord[]): { solved: number; records: number } => ({
    solved: some.filter(({ result }) => result?.isSolved).length,
    records: some.length,
  });
  // Where the corpus names no projects, each record is a cluster of its own.
  let unnamed = 0;
  const clusters = [...groupBy(records, ({ project }) => project ?? `\0${unnamed++}`).values()].map(count);
  const total = count(records);
  const rate = total.records > 0 ? total.solved / total.records : null;
  return {
    name,
    ...total,
    skipped: inRow.length - records.length,
    rate,
    ...(clusteredInterval(clusters) ?? { low: null, high: null }),
  };
}
