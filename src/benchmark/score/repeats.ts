import { sum } from './interval.ts';
import type { RecordResult } from './result-table.ts';

/** A record's result in each run of one system. A run that has none did not solve the record. */
export type Runs = (RecordResult | undefined)[];

export interface Repeats {
  runs: number;
  /** How many records every run solved. */
  always: number;
  /** How many records at least one run solved. */
  ever: number;
  /** How many records some runs solved, and others did not. */
  unstable: number;
  /** The mean of the runs' rates. Null if there is no record, as each of `passAtK` is. */
  meanRate: number | null;
  /** For each k from 1 to `runs`, the chance that at least one of k runs solves a record. */
  passAtK: Record<number, number | null>;
}

const timesSolved = (runs: Runs): number => runs.filter((result) => result?.isSolved).length;

/** Whether more than half of the runs solved the record. */
export const isSolved = (runs: Runs): boolean => timesSolved(runs) > runs.length / 2;

/** A record that any run skipped is left out of all, so that every record is judged on the same number of runs. */
export const isSkipped = (runs: Runs): boolean => runs.some((result) => result?.isSkipped);

export const lacksResult = (runs: Runs): boolean => runs.some((result) => result?.isSolved === undefined);

export function mean(values: number[]): number | null {
  return values.length > 0 ? sum(values) / values.length : null;
}

export function repeatsOf(records: Runs[], runs: number): Repeats {
  const times = records.map(timesSolved);
  const always = times.filter((solved) => solved === runs).length;
  const ever = times.filter((solved) => solved > 0).length;
  const passAtK: Repeats['passAtK'] = {};
  // For each record, the chance that k runs, drawn without replacement, all fail.
  let allFail = times.map(() => 1);
  for (let k = 1; k <= runs; k++) {
    const left = runs - k + 1;
    allFail = times.map((solved, index) => ((allFail[index] ?? 0) * Math.max(0, left - solved)) / left);
    passAtK[k] = mean(allFail.map((chance) => 1 - chance));
  }
  return { runs, always, ever, unstable: ever - always, meanRate: passAtK[1] ?? null, passAtK };
}
