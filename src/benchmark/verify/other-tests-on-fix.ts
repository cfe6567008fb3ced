import { distinct } from '../../dataset/text/order.ts';
import type { TestReport, TestSelection } from '../run/environment.ts';
import { testModules } from '../run/test-modules.ts';
import { type Control, hasPassed, REUSABLE } from './control.ts';
import type { RecordTrees } from './record-trees.ts';

export interface OtherTestsOnFix {
  /** The record's `passToPass`, the project's whole suite or, if that cannot be run, the files of the record's tests. */
  from: 'list' | 'suite' | 'files';
  selection: TestSelection;
  withFix: TestReport;
}

/**
 * Runs the tests that must keep passing on the real fix. The record's own tests run too, so that each test follows the
 * same ones as when the project runs it.
 */
export async function otherTestsOnFix(
  { fix, selection: own, passToPass }: RecordTrees,
  { prepared }: Control,
): Promise<OtherTestsOnFix> {
  const run = async (from: OtherTestsOnFix['from'], { files, names }: TestSelection): Promise<OtherTestsOnFix> => {
    const selection = { files: distinct([...own.files, ...files]), names: [...own.names, ...names] };
    const withFix = await prepared.run(fix.reference.tree, { ...selection, needsNoReasons: true }, undefined, REUSABLE);
    return { from, selection, withFix };
  };
  if (passToPass) return run('list', passToPass);
  const reader = await fix.language.reader();
  const { history, tree, files } = fix.reference;
  const suite = await testModules(reader, history, tree, files, reader.testPaths(files));
  const whole = await run('suite', { files: suite, names: distinct([...suite, ...own.files]) });
  const isUsable = !whole.withFix.timedOut && whole.withFix.tests.some(hasPassed);
  return isUsable ? whole : run('files', { files: own.files, names: own.files });
}
