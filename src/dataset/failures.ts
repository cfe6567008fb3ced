import type { Finding } from './report/finding.ts';
import { DatasheetError } from './text/failure.ts';

/** The findings of the stages that failed and went on. Without such a list, the first failure ends the command. */
export type Failures = Finding[] | undefined;

/**
 * Reports an error after which the caller can go on with a harmless stand-in. Throws it, unless there are `failures` to
 * add to. With no `describe`, the error is left for the next ordinary build, since its message could name a record.
 */
export function reportFailure(
  failures: Failures,
  error: unknown,
  describe?: (error: DatasheetError) => Finding,
): undefined {
  if (!failures || !(error instanceof DatasheetError)) throw error;
  if (describe) failures.push(describe(error));
}
