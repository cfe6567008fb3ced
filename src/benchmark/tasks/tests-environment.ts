import { prepare } from '../run/prepare.ts';
import type { Runner } from '../run/runner.ts';
import { FLIPPED, type Judgement, skip } from '../run/verdict.ts';
import { type Control, findControl, hasPassed } from '../verify/control.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import { type TestsTask, testedFile } from './tests-task.ts';

/**
 * Finds the environment in which tests for a record are written and graded. That is the one of the record's own tests or,
 * if it has none, the first in which its code can be imported. Gives PASS if there is one.
 */
export async function findTestsEnvironment(
  runner: Runner,
  trees: RecordTrees,
  { target }: TestsTask,
  seconds: number,
): Promise<Judgement & Partial<Control>> {
  if (trees.selection.names.length > 0) return findControl(runner, trees, seconds);
  const { language, reference } = trees.fix;
  const reader = await language.reader();
  const kindOf = reader.pathKinds(reference.files);
  const sources = target.files.filter((file) => kindOf(file) === 'source');
  const modules = sources.map((file) => reader.moduleName(file, new Set(reference.files)));
  const { path, text } = reader.emptyTest('.', modules, await testedFile(trees.fix, target));
  const tree = await reference.history.withFile(reference.tree, path, text);
  const fix = { language, reference: { ...reference, tree, files: [...reference.files, path] } };
  return prepare(runner, fix, { files: [path], names: [path] }, async ({ control: { tests, problem } }) =>
    tests.some(hasPassed) ? FLIPPED : skip(`the fixed code cannot be imported here: ${tests[0]?.why ?? problem}`),
  );
}
