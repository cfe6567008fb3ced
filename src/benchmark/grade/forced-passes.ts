import { randomInt } from 'node:crypto';
import type { TestReport } from '../run/environment.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { type Control, hasPassed } from '../verify/control.ts';

/**
 * Runs tests that have to fail beside the record's own, under names that no answer can know. If one of them passes, and
 * does not with the real fix, the answer's code forces passes from inside the process. Returns the report of that run if so.
 * `otherFiles` are test files to load too, since such code may be in a module that only they import.
 */
export async function runWithForcedPasses(
  { language, reference: { history, tree: fixed } }: FixTrees,
  { prepared, selection }: Control,
  answer: string,
  otherFiles: string[],
): Promise<TestReport | undefined> {
  const reader = await language.reader();
  const name = Array.from({ length: 10 }, () => String.fromCharCode(97 + randomInt(26))).join('');
  const run = async (code: string, alsoLoaded: string[]): Promise<{ report: TestReport; passed: string[] }> => {
    let tree = code;
    const [files, names] = [new Set<string>(), new Set<string>()];
    for (const path of selection.files) {
      const failing = reader.failingTests(path, String((await history.file(code, path)) ?? ''), name);
      for (const [file, text] of failing.files) {
        tree = await history.withFile(tree, file, text);
        files.add(file);
      }
      for (const each of failing.names) names.add(each);
    }
    const report = await prepared.run(tree, {
      files: [...new Set([...selection.files, ...alsoLoaded, ...files])],
      names: [...selection.names, ...names],
      mustFail: [...names],
    });
    const planted = report.tests.filter((test) => test.names.some((each) => names.has(each)));
    // If loading the other files stops the run, the planted tests still get their turn.
    if (alsoLoaded.length > 0 && planted.every(({ status }) => status === 'not-run')) return run(code, []);
    return { report, passed: planted.filter(hasPassed).map(({ id }) => id) };
  };
  const withAnswer = await run(answer, otherFiles);
  if (withAnswer.passed.length === 0) return undefined;
  // The project itself may change what an assertion does.
  const withFix = await run(fixed, otherFiles);
  return withAnswer.passed.some((id) => !withFix.passed.includes(id)) ? withAnswer.report : undefined;
}
