import { distinct } from '../../dataset/text/order.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import type { Commit, ScratchHistory } from '../../dataset/upstream/history.ts';
import { PatchError } from '../../dataset/upstream/tree-writer.ts';
import type { CitedRecord } from '../audit/cited.ts';
import { isParent } from '../audit/mismatches.ts';
import { chooseLanguage, filesOfTests } from '../languages/choose.ts';
import { moduleFile } from '../languages/module-file.ts';
import type { TestSelection } from '../run/environment.ts';
import { type FixTrees, fixTrees } from '../run/fix-trees.ts';
import { testModules } from '../run/test-modules.ts';
import { fail, type Judgement, skip } from '../run/verdict.ts';
import { loneModuleTrees } from './lone-module-trees.ts';

export interface RecordTrees {
  fix: FixTrees;
  /** The commit or tree that has neither the fix nor its tests. */
  base: string;
  /** The tests that the fix makes pass. Empty only with `allowsNoTests`. */
  selection: TestSelection;
  /** The tests that must keep passing, if the record lists them. */
  passToPass?: TestSelection;
}

/**
 * Works out the trees and the tests that a record cites. Returns a verdict instead, if there is nothing to run. With
 * `allowsNoTests`, a record without tests has its trees, and an empty selection.
 */
export async function recordTrees(
  history: ScratchHistory,
  record: CitedRecord,
  { allowsNoTests = false } = {},
): Promise<RecordTrees | Judgement> {
  const { role, loneModule } = record;
  const trees: Trees | Judgement = loneModule
    ? await loneModuleTrees(history, record, loneModule)
    : await projectTrees(history, record);
  if ('verdict' in trees) return trees;

  const testFile = loneModule ? trees.testFile : role.testFile;
  const tests = record.tests.length === 0 && trees.testFile ? [trees.testFile] : record.tests;
  if (tests.length === 0 && !allowsNoTests)
    return skip(loneModule ? 'the record has no tests in `test_source`' : 'the record names no test');
  const files = await history.files(trees.fixed);
  const changed = await history.changedPaths(trees.base, trees.fixed);
  const source = trees.sourceFile ?? (role.module && (await moduleFile(role.module, changed, async () => files)));
  const sourceFiles = source ? [source] : record.fixDiff?.paths;
  const ownTestFiles = testFile ? [testFile] : await filesOfTests(tests, files);
  const language = await chooseLanguage(ownTestFiles, sourceFiles ?? [], changed, files);
  const reader = await language.reader();
  const changedFiles = changed.filter((path) => files.includes(path));
  const likeliestFirst = [testFile ?? [], changedFiles, files].flat();
  const idsOf = (tests: string[]): string[] =>
    distinct(tests.map((name) => reader.idOfTest(name.trim(), likeliestFirst)));
  const names = idsOf(tests);

  const named = distinct([testFile ?? [], names.flatMap((name) => reader.fileOfTest(name) ?? [])].flat());
  const absent = named.find((file) => escapesFolder(file) || !files.includes(file));
  if (absent !== undefined) return skip(`the fix has no ${absent}`);

  // A bare name is looked for in the record's test file, or else in the test files that the fix changed.
  const searched = testFile ?? (await testModules(reader, history, trees.fixed, changedFiles, reader.testPaths(files)));
  const selectionOf = (ids: string[]): TestSelection => ({
    files: distinct(ids.flatMap((id) => reader.fileOfTest(id) ?? searched)).filter((file) => files.includes(file)),
    names: ids,
  });
  const selection = selectionOf(names);
  const passToPass = record.passToPass && selectionOf(idsOf(record.passToPass));
  if (names.length > 0 && selection.files.length === 0)
    return skip(`the fix changes no test file in which to look for ${names[0]}`);

  const fix = { history, ...trees, testFiles: [...named, ...selection.files], sourceFiles };
  const brokenName = loneModule && 'the broken code';
  return { fix: { ...(await fixTrees(language, fix)), brokenName }, base: trees.base, selection, passToPass };
}

/** `base` has neither the fix nor its tests. `broken` may already have the tests. */
interface Trees extends Record<'base' | 'broken' | 'fixed', string> {
  commit?: Commit;
  /** The file that a module on its own was written to. */
  sourceFile?: string;
  /** The file that its tests were written to. */
  testFile?: string;
}

async function projectTrees(history: ScratchHistory, record: CitedRecord): Promise<Trees | Judgement> {
  const commit = await history.commit(record.commit);
  if (!commit) return skip('the repository lacks the commit');
  return record.patchDigest === undefined ? citedTrees(record, commit) : patchedTrees(history, record, commit);
}

function citedTrees({ role }: CitedRecord, commit: Commit): Trees | Judgement {
  const [parent] = commit.parents;
  if (!parent || (role.parent !== undefined && !isParent(role.parent, commit)))
    return fail("the cited parent is not the commit's");
  return { commit, base: parent, broken: parent, fixed: commit.id };
}

async function patchedTrees(history: ScratchHistory, { role }: CitedRecord, base: Commit): Promise<Trees | Judgement> {
  let broken: string | undefined;
  try {
    broken = await history.applyPatch(base.id, role.testPatch ?? '');
    return { commit: base, base: base.id, broken, fixed: await history.applyPatch(broken, role.patch ?? '') };
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    return fail(`the ${broken === undefined ? 'test patch' : 'patch'} does not apply: ${error.message}`);
  }
}
