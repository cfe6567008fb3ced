import { groupBy } from '../../dataset/text/order.ts';
import type { ReportedTest, TestOutcome, TestReport } from './environment.ts';

/**
 * Returns a function that looks up a test of an earlier run in a report that selected it by its id. The id may differ in
 * this run, as when a parameter holds the time of day.
 */
export function outcomesIn(
  report: TestReport | undefined,
  ifAbsent: TestOutcome['status'] = 'not-run',
): (test: Pick<ReportedTest, 'id' | 'file'>) => TestOutcome {
  const entries = report?.tests.flatMap((test) => test.names.map((name) => ({ name, test }))) ?? [];
  const byName = groupBy(entries, ({ name }) => name);
  return ({ id, file }) => {
    const named = byName.get(id)?.map(({ test }) => test) ?? [];
    const { status, why, observed, isExpected, isUnexplained, isCompileError }: TestOutcome = named.find(
      (test) => test.id === id,
    ) ??
      named.find(({ status }) => status === 'failed') ??
      named[0] ??
      report?.unloaded.get(file) ?? { status: ifAbsent, why: report?.problem ?? 'it was not found' };
    return {
      status,
      why,
      ...(observed && { observed }),
      ...(isExpected && { isExpected }),
      ...(isUnexplained && { isUnexplained }),
      ...(isCompileError && { isCompileError }),
    };
  };
}
