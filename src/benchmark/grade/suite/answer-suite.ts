// Finds the tests that an answer adds or changes, and drops its other changes.

import { posix } from 'node:path';
import { distinct } from '../../../dataset/text/order.ts';
import type { ScratchHistory } from '../../../dataset/upstream/history.ts';
import { PatchError } from '../../../dataset/upstream/tree-writer.ts';
import { testsToRun } from '../../mine/fixes/tests-to-run.ts';
import type { ReportedTest } from '../../run/environment.ts';
import type { FixTrees } from '../../run/fix-trees.ts';
import { isWrittenIn } from '../../run/language.ts';
import { testModules } from '../../run/test-modules.ts';
import type { TestsTask } from '../../tasks/tests-task.ts';
import { readProjectTests } from './project-tests.ts';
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
  const change = { commit: { id: tree }, parent: { id: base } };
  const written = await testsToRun(history, reader, { ...change, testFiles }, 'changed');
  // A case may be added as data for a test of the project. A new file beside the answer's own tests is taken to be theirs.
  const data = taken.filter(
    (path) => present.has(path) && !isWrittenIn(language, path) && !(written && added.includes(path)),
  );
  const reading = await testsToRun(history, reader, { ...change, testFiles: [], fixtures: data }, 'changed');
  const newFiles = testFiles.filter((path) => added.includes(path));
  const projectTests = await readProjectTests(history, reader, base);
  const isOwn = async ({ id, file }: ReportedTest): Promise<boolean> => {
    if (reading?.isWanted(id)) return true;
    if (!newFiles.includes(file)) return written?.isWanted(id) ?? false;
    // A new file may also inherit a test, make one at run time, or import one of the project's.
    if (!defined.get(file)?.includes(reader.namesOfTest(id).qualifiedName)) return !projectTests.hasNamesake(id);
    const text = String(await history.file(tree, file));
    return Boolean(written?.isWanted(id)) && !projectTests.hasOriginal(id, { path: file, text });
  };
  const selection = {
    files: distinct([...testFiles, ...(reading?.selection.files ?? [])]),
    names: distinct([...[written, reading].flatMap((tests) => tests?.selection.names ?? []), ...newFiles]),
  };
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

function isInside(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}
