import { posix } from 'node:path';
import { distinct } from '../../dataset/text/order.ts';
import type { SourceReader } from '../run/source-reader.ts';
import type { RecordTrees } from '../verify/record-trees.ts';

export interface AnswerTree {
  /** The broken code with the answer's changes to it, and the record's tests. */
  tree: string;
  /** The files whose changes were not taken. */
  discarded: string[];
}

/**
 * Lays an answer over the broken code. Whatever decides how the tests go stays as the record has it: the tests, their
 * fixtures and data, and the test framework with its settings. Throws a `PatchError` if the patch does not apply.
 */
export async function answerTree(trees: RecordTrees, patch: string): Promise<AnswerTree> {
  const { fix, base } = trees;
  const { history, tree: fixed, changed: fixedPaths } = fix.reference;
  const reader = await fix.language.reader();
  const patched = await history.applyPatch(base, patch, { isLenient: true });
  const changed = await history.changedPaths(base, patched);
  const isProtected = await protectedPaths(trees, reader, { tree: patched, changed });

  // A file such as a project's manifest holds the framework's settings among others, which a fix may have to change.
  const withOtherSettings: string[] = [];
  for (const path of distinct([...changed, ...fixedPaths])) {
    const settingsOf = reader.testSettingsIn(path);
    if (!settingsOf) continue;
    const [answered, wanted] = await Promise.all([patched, fixed].map((tree) => history.file(tree, path)));
    if (settingsOf(String(answered ?? '')) !== settingsOf(String(wanted ?? ''))) withOtherSettings.push(path);
  }

  const discarded = changed.filter((path) => isProtected(path) || withOtherSettings.includes(path));
  const taken = changed.filter((path) => !discarded.includes(path));
  const withAnswer = await history.overlay(fix.broken, patched, taken);
  const tree = withOtherSettings.length > 0 ? await history.overlay(withAnswer, fixed, withOtherSettings) : withAnswer;
  return { tree, discarded };
}

async function protectedPaths(
  { fix, base, selection, passToPass }: RecordTrees,
  reader: SourceReader,
  answer: { tree: string; changed: string[] },
): Promise<(path: string) => boolean> {
  const { history, tree: fixed, files, changed } = fix.reference;
  const withFolders = (path: string): string[] => (path === '.' ? [] : [path, ...withFolders(posix.dirname(path))]);

  // A project's own module may be named like a test, so the text decides. For a file that the record has, it is the record's text.
  const touched = new Set(answer.changed.flatMap(withFolders).map((path) => posix.dirname(path)));
  const [withTests, withoutTests]: [string[], string[]] = [[], []];
  for (const path of distinct([...files, ...answer.changed]).filter(reader.isTestFile)) {
    if (!touched.has(posix.dirname(path))) continue;
    const text = (await history.file(fixed, path)) ?? (await history.file(answer.tree, path));
    (reader.definesTests(String(text ?? '')) ? withTests : withoutTests).push(path);
  }
  const isTestPath = reader.testPaths(files, withoutTests);
  const isTool = await reader.testTools?.(files, async (path) => String((await history.file(fixed, path)) ?? ''));

  const hidden = await history.changedPaths(base, fix.broken);
  const suite = files.filter((path) => withTests.includes(path) || isTestPath(path));
  const tests = [...hidden, ...selection.files, ...(passToPass?.files ?? []), ...suite];
  // A file or a link in place of a test's folder would take the test away.
  const known = new Set(tests.filter((path) => hidden.includes(path) || !changed.includes(path)).flatMap(withFolders));
  return (path) => known.has(path) || ((isTestPath(path) || isTool?.(path) === true) && !changed.includes(path));
}
