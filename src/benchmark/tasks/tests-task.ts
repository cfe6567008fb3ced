// What a task of the kind `tests` shows: the fixed code, and nothing else of the fix.

import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { diffLines } from 'diff';
import type { CitedRecord } from '../audit/cited.ts';
import { moduleFile } from '../languages/module-file.ts';
import { isChangelog } from '../mine/changelog.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { isWrittenIn } from '../run/language.ts';
import type { PathKind, SourceReader, TestDefinition, TextFile } from '../run/source-reader.ts';
import { type Judgement, skip } from '../run/verdict.ts';
import type { RecordTrees } from '../verify/record-trees.ts';

/** The record's code, which is to be tested. */
export interface CodeUnderTest {
  files: string[];
  /** Set if the record is one function of its one file. */
  functionName?: string;
}

export interface TestsTask {
  /** The id of the tree that is handed out. */
  tree: string;
  /** That tree with every test that the project had before the fix. */
  withOldTests: string;
  /** The files in which the fixed code differs from the broken code. */
  changed: string[];
  target: CodeUnderTest;
}

const DOCUMENT = /\.(md|rst|adoc)$|^(docs?|documentation|examples?)\/|^(AUTHORS|CONTRIBUTORS|README|TODO)[^/]*$/i;

/** Depends on the record alone, so that an answer's patch applies on any machine. */
export async function testsTask(trees: RecordTrees, record: CitedRecord): Promise<TestsTask | Judgement> {
  const { language, reference } = trees.fix;
  const reader = await language.reader();
  const kindOf = reader.pathKinds(reference.files);
  const codeFolders = new Set(reference.files.filter((path) => kindOf(path) === 'source').map(posix.dirname));
  // A document among the code may be a template that the code reads.
  const isAmongCode = (path: string): boolean =>
    path.includes('/') && (codeFolders.has(posix.dirname(path)) || isAmongCode(posix.dirname(path)));
  const own = record.role.module && (await moduleFile(record.role.module, reference.changed, async () => []));
  const mayTellOfBug = (path: string): boolean =>
    path !== own && kindOf(path) === 'other' && (isChangelog(path) || (DOCUMENT.test(path) && !isAmongCode(path)));
  const changed = reference.changed.filter((path) => !mayTellOfBug(path));

  const present = changed.filter((path) => reference.files.includes(path));
  const files = own ? [own] : await codeFiles(trees, reader, present, kindOf);
  if (files.length === 0) return skip('the fix leaves no changed code to test');
  const isFunction = record.role.granularity?.toLowerCase() === 'function' && files.length === 1;
  const change = isFunction ? reader.compare(await versionsOf(trees, files[0] ?? '')) : undefined;

  const withOldTests = await reference.history.overlay(trees.base, reference.tree, changed);
  const tree = await withoutOutdatedTests(trees, reader, withOldTests);
  return { tree, withOldTests, changed, target: { files, functionName: change?.onlyFunction?.name } };
}

/** Reads the first file of the code under test that is in the fix's language. */
export async function testedFile(
  { language, reference }: FixTrees,
  { files }: CodeUnderTest,
): Promise<TextFile | undefined> {
  const path = files.find((file) => isWrittenIn(language, file));
  return path === undefined ? undefined : { path, text: String(await reference.history.file(reference.tree, path)) };
}

/** Picks the source files whose code the fix changes or, if there is none, every file. */
async function codeFiles(
  trees: RecordTrees,
  reader: SourceReader,
  paths: string[],
  kindOf: (path: string) => PathKind,
): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths) {
    const kind = kindOf(path);
    if (kind === 'unread-source' || (kind === 'source' && !reader.isSameCode(await versionsOf(trees, path))))
      found.push(path);
  }
  return found.length > 0 ? found : paths;
}

async function versionsOf({ fix, base }: RecordTrees, path: string): Promise<{ before: string; after: string }> {
  const { history, tree } = fix.reference;
  const [before, after] = await Promise.all([base, tree].map((each) => history.file(each, path)));
  return { before: String(before ?? ''), after: String(after ?? '') };
}

/** Removes the tests that the fix deletes or rewrites. Such a test may expect the bug, and would then fail and show it. */
async function withoutOutdatedTests(trees: RecordTrees, reader: SourceReader, withOldTests: string): Promise<string> {
  const { history, tree: fixed } = trees.fix.reference;
  const codeOf = ({ code, referencedCode }: TestDefinition): string => `${code}\n${referencedCode}\n`;
  let tree = withOldTests;
  for (const path of (await history.changedPaths(withOldTests, fixed)).filter(reader.isTestFile)) {
    const { before, after } = await versionsOf(trees, path);
    const later = new Map(reader.tests(after).map((test) => [test.qualifiedName, codeOf(test)]));
    const outdated = reader
      .tests(before)
      .filter((test) => diffLines(codeOf(test), later.get(test.qualifiedName) ?? '').some(({ removed }) => removed))
      .map(({ qualifiedName }) => qualifiedName);
    const bytes = await history.file(withOldTests, path);
    if (outdated.length > 0 && bytes && isUtf8(bytes))
      tree = await history.withFile(tree, path, reader.withoutTests(before, outdated));
  }
  return tree;
}
