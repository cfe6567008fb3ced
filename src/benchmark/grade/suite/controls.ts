// The two suites whose grades are known beforehand. If one of them goes wrong, no answer's grade would mean anything.

import { type TestsTask, testedFile } from '../../tasks/tests-task.ts';
import type { Control } from '../../verify/control.ts';
import type { RecordTrees } from '../../verify/record-trees.ts';
import { COMMENTED_RUN, type Fault, type PassingSuite, type Refusal, type SuiteRunner } from './run-suite.ts';

const CONTROL = { isOwn: () => true, isReusable: true };

/** Runs a suite that checks nothing, and the record's own tests if it has any. Returns the first, or why to skip the record. */
export async function runControls(
  suites: SuiteRunner,
  { fix, base, selection }: RecordTrees,
  task: TestsTask,
  { control, bug, seconds }: { control: Partial<Control>; bug: Fault; seconds: number },
): Promise<PassingSuite | Refusal> {
  const { history, tree: fixed, changed } = fix.reference;
  const { emptyTest } = await fix.language.reader();
  const { path, text } = emptyTest(selection.files[0] ?? '.', [], await testedFile(fix, task.target));
  const empty = await suites.onFixedCode({
    tree: await history.withFile(task.tree, path, text),
    selection: { files: [path], names: [path] },
    ...CONTROL,
  });
  if ('reason' in empty) return { reason: `a test that checks nothing does not pass here: ${empty.reason}` };
  const [caught] = await suites.failuresOn(bug, empty, [0], seconds);
  if (caught) return { reason: `even a test that checks nothing fails on the broken code: ${caught.why}` };
  if (!control.selection) return empty;

  const testPaths = (await history.changedPaths(base, fixed)).filter((each) => !changed.includes(each));
  const tree = await history.overlay(task.tree, fixed, testPaths);
  const own = await suites.onFixedCode({ tree, selection: control.selection, ...CONTROL });
  const unresolved = ({ reason }: Refusal): Refusal => ({
    reason: `the record's own tests are not resolved here: ${reason}`,
  });
  if ('reason' in own) return unresolved(own);
  const refusal = await suites.repeatOnFixedCode(own, [COMMENTED_RUN]);
  if (refusal) return unresolved(refusal);
  const failures = await suites.failuresOn(bug, own, [COMMENTED_RUN], seconds);
  return failures.length > 0 ? empty : unresolved({ reason: 'none fails on the broken code' });
}
