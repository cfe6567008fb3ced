// A test's id is `path/x.test.js::suite > inner > title`, with one space for each run of blanks in a title. A name may also
// join the titles by spaces alone, or leave out the file and any of the suites. `runner/javascript/names.cjs` matches them.

import type { TestDefinition } from '../../../run/source-reader.ts';
import { isTestFile, SCRIPT } from './paths.ts';

export const SEPARATOR = ' > ';
/** Stands for the part of a title that is made at run time. */
export const ANY_TEXT = '\0';

const WITH_FILE = /^(.+?\.(?:[cm]?[jt]s|[jt]sx))(?:(::| [>›] )(.*))?$/s;

/** Rewrites `file > suite > title` as an id. The file's path may start in a package's folder. */
export function idOfTest(name: string, files: string[]): string {
  const [, written = '', separator, titles] = WITH_FILE.exec(name) ?? [];
  const path = written.replaceAll('\\', '/').replace(/^\.\//, '');
  const file = files.includes(path) ? path : files.find((each) => each.endsWith(`/${path}`));
  // A suite is often named after the source file that it tests.
  if (!file || (separator !== '::' && !isTestFile(file))) return name;
  return titles === undefined ? file : `${file}::${titles}`;
}

export function fileOfTest(name: string): string | undefined {
  const [first = ''] = name.split('::');
  const isPath = first === name ? isTestFile(name) && !/\s/.test(name) : SCRIPT.test(first);
  return isPath ? first : undefined;
}

export function namesOfTest(id: string): Pick<TestDefinition, 'qualifiedName' | 'name'> {
  const qualifiedName = fileOfTest(id) ? id.slice(id.indexOf('::') + 2) : id;
  return { qualifiedName, name: qualifiedName.split(SEPARATOR).at(-1) ?? '' };
}

/** Makes the pattern of the names that a test may get at run time. Undefined if its name is fixed. */
export function patternOf(qualifiedName: string): RegExp | undefined {
  const fixed = qualifiedName.split(/(?: > | )?(?:\0(?: > | )?)+/);
  const escaped = fixed.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return fixed.length > 1 ? new RegExp(`^${escaped.join('.*')}$`, 's') : undefined;
}
