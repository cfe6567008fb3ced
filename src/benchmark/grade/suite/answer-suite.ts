// Finds the tests that an answer adds or changes, and drops its other changes.

import { posix } from 'node:path';
import { distinct } from '../../../dataset/text/order.ts';
import type { ScratchHistory } from '../../../dataset/upstream/history.ts';
import { PatchError } from '../../../dataset/upstream/tree-writer.ts';
import { testsToRun } from '../../mine/fixes/tests-to-run.ts';
import type { ReportedTest } from '../../run/environment.ts';
import type { FixTrees } from '../../run/fix-trees.ts';
import { isWrittenIn } from '../../run/language.ts';
import type { SourceReader } from '../../run/source-reader.ts';
import { testModules } from '../../run/test-modules.ts';
import type { TestsTask } from '../../tasks/tests-task.ts';
import type { Suite } from './run-suite.ts';

/** Throws a `PatchError` if the patch does not apply. `discarded` are the files whose changes were not taken. */
export async function answerSuite(
  { language, reference }: FixTrees,
  task: TestsTask,
  patch: string,
): Promise<{ suite: Suite; discarded: string[] }> {
  const { history } = reference;
  const reader = await language.reader();
  const { base, patched } = await applied(history, task, patch);
  const [files, changed] = await Promise.all([history.files(base), history.changedPaths(base, patched)]);
  const added = changed.filter((path) => !files.includes(path));
  const testsIn = async (tree: string, path: string): Promise<string[]> => {
    const text = isWrittenIn(language, path) ? await history.file(tree, path) : undefined;
    return text ? reader.tests(String(text)).map(({ qualifiedName }) => qualifiedName) : [];
  };
  const defined = new Map<string, string[]>();
  for (const path of changed) defined.set(path, await testsIn(patched, path));
  const hasTests = (path: string): boolean => Boolean(defined.get(path)?.length);

  // A file of the project is judged without the answer's files, which could make a package look like a folder of tests.
  const wasTest = reader.testPaths(files);
  const oldModules = await testModules(reader, history, base, changed, wasTest);
  const isNewTest = reader.testPaths([...files, ...added]);
  const isNewFolder = (folder: string): boolean => folder !== '.' && !files.some((path) => isInside(path, folder));
  const newFolders = added.filter(hasTests).map(posix.dirname).filter(isNewFolder);
  const isTest = (path: string): boolean =>
    added.includes(path)
      ? isNewTest(path) || hasTests(path) || newFolders.some((folder) => isInside(path, folder))
      : wasTest(path) || oldModules.includes(path);
  const taken = changed.filter((path) => isTest(path) && !reference.changed.includes(path));
  const tree = await history.overlay(base, patched, taken);

  const present = new Set(await history.files(tree));
  const testFiles = taken.filter((path) => present.has(path) && (reader.isTestFile(path) || hasTests(path)));
  const wanted = await testsToRun(
    history,
    reader,
    { commit: { id: tree }, parent: { id: base }, testFiles },
    'changed',
  );
  const newFiles = testFiles.filter((path) => added.includes(path));
  const isOwn = async ({ id, file }: ReportedTest): Promise<boolean> => {
    const { qualifiedName } = reader.namesOfTest(id);
    if (!newFiles.includes(file) || defined.get(file)?.includes(qualifiedName)) return wanted?.isWanted(id) ?? false;
    // A new file may also inherit a test, make one at run time, or import one of the project's.
    return !(await isProjectTest(history, reader, { tree: base, files }, id));
  };
  const selection = { files: testFiles, names: distinct([...(wanted?.selection.names ?? []), ...newFiles]) };
  return { suite: { tree, selection, isOwn }, discarded: changed.filter((path) => !taken.includes(path)) };
}

/** The real fix's own patch of the tests is for the files as they were, before the task left out some of their tests. */
async function applied(
  history: ScratchHistory,
  { tree, withOldTests }: TestsTask,
  patch: string,
): Promise<{ base: string; patched: string }> {
  for (const base of tree === withOldTests ? [] : [tree, withOldTests]) {
    try {
      return { base, patched: await history.applyPatch(base, patch) };
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
    }
  }
  return { base: tree, patched: await history.applyPatch(tree, patch, { isLenient: true }) };
}

/** Whether one of a tree's test files defines a test of the same class and name. */
async function isProjectTest(
  history: ScratchHistory,
  reader: SourceReader,
  { tree, files }: { tree: string; files: string[] },
  id: string,
): Promise<boolean> {
  const { name, qualifiedName } = reader.namesOfTest(id);
  const texts = await Promise.all(files.filter(reader.isTestFile).map((path) => history.file(tree, path)));
  return texts.some(
    (text) => text?.includes(name) && reader.tests(String(text)).some((test) => test.qualifiedName === qualifiedName),
  );
}

function isInside(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}
