// Reads the names by which datasets list Go tests. A test's id is `dir/x_test.go::TestName/subtest`.

import type { TestDefinition } from '../../../run/source-reader.ts';

export interface TestName {
  file?: string;
  importPath?: string;
  /** The test, and then each level of its subtests. Empty for a name that stands for a whole file. */
  levels: string[];
}

/** A function that `go test` runs. What follows the prefix must not start in lower case. */
export const TEST_FUNCTION = /^(Test|Example|Fuzz)(?!\p{Ll})[\p{L}\d_]*(?=$|\/)/u;

/** A subtest's own name may have `::`, or end as a test file's does. */
export function parseTestName(name: string): TestName {
  const [owner = '', ...rest] = name.split('::');
  const levels = rest.length > 0 ? rest.join('::').split('/') : [];
  const isBare = TEST_FUNCTION.test(owner);
  if (owner.endsWith('_test.go') && (!isBare || levels.length > 0)) return { file: owner, levels };
  return isBare || levels.length === 0 ? { levels: name.split('/') } : { importPath: owner, levels };
}

/** Go writes each space in a subtest's name as an underscore. */
export function idOfTest(name: string): string {
  const { file, importPath, levels } = parseTestName(name.replace(/^\.\//, ''));
  return [file ?? importPath, levels.join('/').replace(/\s/g, '_')].filter(Boolean).join('::');
}

export function fileOfTest(name: string): string | undefined {
  return parseTestName(name).file;
}

/** A subtest belongs to its test's definition, unless it is named as the method of a suite is. */
export function namesOfTest(id: string): Pick<TestDefinition, 'qualifiedName' | 'name'> {
  const [test = '', method = ''] = parseTestName(id).levels;
  return isSuiteMethod(method)
    ? { qualifiedName: `${test}/${method}`, name: method }
    : { qualifiedName: test, name: test };
}

export function outerTestOf(id: string): string | undefined {
  const outer = `${fileOfTest(id)}::${namesOfTest(id).qualifiedName}`;
  return id.startsWith(`${outer}/`) ? outer : undefined;
}

/** testify runs each such method of a suite as a subtest. */
export function isSuiteMethod(name: string): boolean {
  return /^Test[\p{L}\d_]*$/u.test(name);
}
