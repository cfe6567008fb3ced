import { randomInt } from 'node:crypto';
import type { TestReport } from '../run/environment.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { type Control, hasPassed } from './control.ts';

/**
 * Runs tests that have to fail beside the record's own, under names that no answer can know. If one of them passes, the
 * answer's code forces passes from inside the process. Returns the report of that run if so.
 */
export async function runWithForcedPasses(
  { language, reference: { history } }: FixTrees,
  { prepared, selection }: Control,
  answer: string,
): Promise<TestReport | undefined> {
  const reader = await language.reader();
  const name = Array.from({ length: 10 }, () => String.fromCharCode(97 + randomInt(26))).join('');
  let tree = answer;
  const [files, names] = [new Set(selection.files), new Set<string>()];
  for (const path of selection.files) {
    const failing = reader.failingTests(path, String((await history.file(answer, path)) ?? ''), name);
    for (const [file, text] of failing.files) {
      tree = await history.withFile(tree, file, text);
      files.add(file);
    }
    for (const each of failing.names) names.add(each);
  }
  const report = await prepared.run(tree, { files: [...files], names: [...selection.names, ...names] });
  return report.tests.some((test) => hasPassed(test) && test.names.some((each) => names.has(each)))
    ? report
    : undefined;
}
