import { quoted } from '../../dataset/text/phrases.ts';
import { EMPTY_TREE, type ScratchHistory } from '../../dataset/upstream/history.ts';
import type { CitedRecord, LoneModule } from '../audit/cited.ts';
import { languageOfModule } from '../languages/choose.ts';
import { languageNames } from '../languages/table.ts';
import { type Judgement, skip } from '../run/verdict.ts';

/** A relative path whose folders have no dot, so that none is `..`, `.git` or the module's own file. */
const PLAIN_PATH = /^([\p{L}\d_-]+\/)*[\p{L}\d_][\p{L}\d_.-]*$/u;

interface LoneModuleTrees extends Record<'base' | 'broken' | 'fixed' | 'sourceFile', string> {
  /** Absent if the record has no tests. */
  testFile?: string;
}

/**
 * Writes a module on its own as the trees of a tiny project: the broken module, and then the fixed one with its tests.
 * Their ids depend on the record alone. Returns a verdict instead, if the record's files cannot be named.
 */
export async function loneModuleTrees(
  history: ScratchHistory,
  record: CitedRecord,
  { name, language: stated, before, after, tests }: LoneModule,
): Promise<LoneModuleTrees | Judgement> {
  const language = languageOfModule(name, stated);
  if (typeof language === 'string')
    return skip(`its language, ${quoted(language)}, is not read: tests are run only in ${languageNames()}`);
  const reader = await language.reader();
  const files = reader.loneModuleFiles(name, stated);
  if ('problem' in files) return skip(`the module ${quoted(name)} ${files.problem}: rename it`);
  if (!PLAIN_PATH.test(files.source)) return skip(`the module ${quoted(name)} is not a plain name or path: rename it`);
  if (tests === undefined && record.tests.length > 0) return skip('the record lists tests, and has no `test_source`');

  const base = await history.withFile(EMPTY_TREE, files.source, before);
  const fixed = await history.withFile(EMPTY_TREE, files.source, after);
  const trees = { base, broken: base, fixed, sourceFile: files.source };
  if (tests === undefined) return trees;

  // A record that names its tests' file, by itself or in a test's id, gets that name.
  const [listed] = record.tests.flatMap((test) => reader.fileOfTest(reader.idOfTest(test.trim(), [files.tests])) ?? []);
  const testFile = record.role.testFile ?? (listed && reader.isTestFile(listed) ? listed : files.tests);
  if (!PLAIN_PATH.test(testFile) || !reader.isTestFile(testFile) || testFile === files.source)
    return skip(`its tests cannot be in ${quoted(testFile)}: name a file such as ${files.tests}`);
  return { ...trees, fixed: await history.withFile(fixed, testFile, tests), testFile };
}
