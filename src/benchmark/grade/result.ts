import { PatchError } from '../../dataset/upstream/tree-writer.ts';
import type { EnvironmentDescription } from '../run/environment.ts';

/** `empty` is an answer without a change, and `error` a patch that does not apply. `skipped` says nothing of the answer. */
export type Grade = 'resolved' | 'unresolved' | 'empty' | 'error' | 'skipped';

/** The tests that had to keep passing. */
export interface OtherTests {
  /** The record's own list, the project's whole suite, or the files of the record's tests where the suite is too slow. */
  from: 'list' | 'suite' | 'files';
  tests: number;
}

export type Covered = Record<'covered' | 'total', number>;

/** How much of the record's code a suite runs. */
export interface CoverageCounts {
  lines: Covered;
  branches?: Covered;
}

/** What came of grading one answer. */
export interface Graded extends Partial<EnvironmentDescription> {
  grade: Grade;
  reason: string;
  /** The id of the first test that the answer fails. */
  failedTest?: string;
  /** Absent if the grade was settled before they were run. */
  otherTests?: OtherTests;
  /** How many tests were left out, because they do not pass or are flaky with the real fix. */
  leftOut?: number;
  /** The files whose changes were not taken. */
  discarded?: string[];
  /** For a suite that passes on the fixed code: the id of a test that kills each frozen mutant, or null. */
  killedBy?: (string | null)[];
  coverage?: CoverageCounts;
}

/** The output of each run, by the name of the file to keep it in. */
export type Outputs = Record<string, string>;

export interface GradedWithOutputs extends Graded {
  outputs: Outputs;
  /** Set if the answer fails one of the record's tests just as the broken code does. */
  failsAsBefore?: boolean;
}

/** Returns the error of a patch that does not apply, and throws any other. */
export function patchErrorOf(error: unknown): PatchError {
  if (error instanceof PatchError) return error;
  throw error;
}

export function notApplied({ message }: PatchError): GradedWithOutputs {
  return { grade: 'error', reason: `the patch does not apply: ${message}`, outputs: {} };
}
