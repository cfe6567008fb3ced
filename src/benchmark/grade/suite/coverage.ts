import type { CoveredPlace, Prepared } from '../../run/environment.ts';
import type { FixTrees } from '../../run/fix-trees.ts';
import { isWrittenIn } from '../../run/language.ts';
import { DEFAULT_SEED } from '../../run/runner.ts';
import type { CodeUnderTest } from '../../tasks/tests-task.ts';
import type { CoverageCounts, Covered } from '../result.ts';
import type { PassingSuite } from './run-suite.ts';

/** Measures how much of the record's code a suite runs, in a run of its own. Undefined if the language cannot say. */
export async function measureCoverage(
  prepared: Prepared,
  { language, reference }: FixTrees,
  { tree, selection }: PassingSuite,
  { files, functionName }: CodeUnderTest,
): Promise<CoverageCounts | undefined> {
  const measured = files.filter((path) => isWrittenIn(language, path));
  if (measured.length === 0) return undefined;
  const { coverage } = await prepared.run(tree, { ...selection, measured }, DEFAULT_SEED, { isReference: true });
  if (!coverage) return undefined;

  const text = String(await reference.history.file(tree, measured[0] ?? ''));
  const bodies = functionName === undefined ? undefined : (await language.reader()).bodyLines(text, functionName);
  const count = (places: CoveredPlace[]): Covered => {
    const own = places.filter(({ line }) => bodies?.some(({ first, last }) => first <= line && line <= last) ?? true);
    return { covered: own.filter(({ hasRun }) => hasRun).length, total: own.length };
  };
  return { lines: count(coverage.lines), ...(coverage.branches && { branches: count(coverage.branches) }) };
}
