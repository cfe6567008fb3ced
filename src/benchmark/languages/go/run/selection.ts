// Finds the packages and the test functions that a selection stands for.

import { posix } from 'node:path';
import { groupBy } from '../../../../dataset/text/order.ts';
import type { TestSelection } from '../../../run/environment.ts';
import type { TextFile } from '../../../run/source-reader.ts';
import type { Target } from '../build/package-list.ts';
import { GoFile } from '../code/parse.ts';
import { type GoTest, runnersOf, testsIn } from '../tests/definitions.ts';
import { customTags } from '../tests/header.ts';
import { parseTestName, type TestName } from '../tests/names.ts';
import { isTestFile } from '../tests/paths.ts';

export interface TestFile extends TextFile {
  tests: (Pick<GoTest, 'name' | 'qualifiedName' | 'suite' | 'mentions'> & Record<'first' | 'last', number>)[];
}

/** A test function that has to run. */
export interface SelectedTest {
  name: string;
  file: TestFile;
  /** The names of the selection that stand for it, or for some of its subtests, each with the levels that it gives. */
  wanted: { name: string; levels: string[] }[];
}

export interface SelectedPackage extends Target {
  /** The files that the selection names, or that have its tests. */
  files: [TestFile, ...TestFile[]];
  tests: SelectedTest[];
}

export interface TreeFiles {
  paths: string[];
  read(path: string): Promise<TestFile>;
  importPathOf(folder: string): string;
}

export function readTestFile(path: string, text: string): TestFile {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const tests = testsIn(new GoFile(text)).map(({ name, qualifiedName, suite, mentions, node }) => ({
    ...{ name, qualifiedName, suite, mentions },
    ...{ first: lineAt(node.from), last: lineAt(node.to) },
  }));
  return { path, text, tests };
}

/** A package's files share their names, so a bare name is looked for in every package that has one of the selection's files. */
export async function selectPackages({ files, names }: TestSelection, tree: TreeFiles): Promise<SelectedPackage[]> {
  const parsed = names.map((name) => ({ name, ...parseTestName(name) }));
  const searched = new Set(files.map(posix.dirname));
  const packages: SelectedPackage[] = [];
  for (const [folder, paths] of groupBy(tree.paths.filter(isTestFile), posix.dirname)) {
    const importPath = tree.importPathOf(folder);
    const own = parsed.filter(({ file, importPath: named }) =>
      file ? paths.includes(file) : named ? named === importPath : searched.has(folder),
    );
    if (own.length === 0) continue;
    const all = await Promise.all(paths.map(tree.read));
    const tests = selectTests(all, own);
    const isNeeded = (file: TestFile): boolean =>
      tests.some((test) => test.file === file) || own.some((name) => name.file === file.path);
    for (const group of groupBy(all.filter(isNeeded), ({ text }) => String(customTags(text))).values())
      packages.push({
        folder,
        tags: customTags(group[0].text),
        files: group,
        tests: tests.filter(({ file }) => group.includes(file)),
      });
  }
  return packages;
}

function selectTests(files: TestFile[], names: (TestName & { name: string })[]): SelectedTest[] {
  const defined = files.flatMap((file) => file.tests.map((test) => ({ ...test, file })));
  const functions = defined.filter(({ suite }) => suite === undefined);
  const wanted = new Map(functions.map((test) => [test, [] as SelectedTest['wanted']]));
  const byName = groupBy(defined, ({ name }) => name);
  for (const { name, file, levels } of names) {
    const [first, ...subtests] = levels;
    for (const test of first === undefined ? defined : (byName.get(first) ?? [])) {
      if (file !== undefined && file !== test.file.path) continue;
      // A suite's method is a subtest of each function that runs the suite.
      if (test.suite === undefined) wanted.get(test)?.push({ name, levels: [test.name, ...subtests] });
      else
        for (const runner of runnersOf(test.suite, functions))
          wanted.get(runner)?.push({ name, levels: [runner.name, test.name, ...subtests] });
    }
  }
  return [...wanted].flatMap(([{ name, file }, wanted]) => (wanted.length > 0 ? { name, file, wanted } : []));
}
