// Tells tests, source and other files apart by their paths.

import { posix } from 'node:path';
import type { ModuleFiles, PathKind } from '../../../run/source-reader.ts';

export const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const DECLARATIONS = /\.(d|test-d|spec-d)\.[cm]?ts$/;
/** Names, without their ending, that are only given to tests. */
const TEST_NAME = /\.(test|spec)s?(\.|$)|[-_](test|spec)$/;
/** Names of tests that a package may also give to its own code. */
const POSSIBLE_TEST_NAME = /^tests?($|[-_.])/;
const TEST_FOLDER = /^(__tests?__|tests?|specs?|(unit|e2e|integration)[-_]?tests?|tests?[-_](unit|e2e|node|d))$/i;
const SUPPORT_FOLDER = /^(__(snapshots|mocks|\w*fixtures?)__|tap-snapshots|e2e|cypress)$/;
/** In a folder of tests, these hold what the tests read or load. */
const DATA_FOLDER = /^(_*(fixtures?|snapshots|mocks)_*|node_modules|test-?data|typings)$/;
const TEST_SETUP =
  /^((jest|vitest|karma|playwright|cypress|ava)[.-](.*\.)?(conf|config|setup|workspace|projects)\b|\.mocharc\b|mocha\.opts$|setup[-_.]?(tests?|jest|vitest)\.|tests?[-_.]?setup\.)|\.snap(shot)?$/i;

const COMPONENT = /\.(vue|svelte|coffee|c|cc|cpp|h|rs|wat)$/;
const SIDE_FOLDER =
  /^(\..+|docs?|documentation|website|examples?|samples?|demos?|playgrounds?|bench(marks?)?|perf|scripts|dist|build|coverage|vendor)$/i;
const SOURCE_FOLDER = /^(src|lib|source)$/;
const TOOL_FILE = /^(\..*|(gulp|grunt)file\..*|.*\.(config|conf)(\.\w+)+)$|[.-](min|bundle|bench|stories)\.\w+$/i;

const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);
const stemOf = (path: string): string => posix.basename(path).replace(SCRIPT, '');

export function isAmongSource(path: string): boolean {
  return foldersOf(path).some((folder) => SOURCE_FOLDER.test(folder));
}

/** Whether a framework may look for tests in a file. In a folder of tests that is any script, but for fixtures. */
export function isTestFile(path: string): boolean {
  const folders = foldersOf(path);
  if (!SCRIPT.test(path) || DECLARATIONS.test(path) || TEST_SETUP.test(posix.basename(path))) return false;
  if (folders.some((folder) => DATA_FOLDER.test(folder))) return false;
  const stem = stemOf(path);
  return TEST_NAME.test(stem) || POSSIBLE_TEST_NAME.test(stem) || folders.some((folder) => TEST_FOLDER.test(folder));
}

/** Given all of a tree's files, returns a test of whether a path is part of the tests, their fixtures or their settings. */
export function testPaths(files: string[], withoutTests: string[] = []): (path: string) => boolean {
  const withTests = new Set(
    files.filter((path) => TEST_NAME.test(stemOf(path)) && isTestFile(path)).map(posix.dirname),
  );
  return (path) => {
    const folders = foldersOf(path);
    const isForTests = (folder: string, depth: number): boolean =>
      TEST_FOLDER.test(folder) ||
      SUPPORT_FOLDER.test(folder) ||
      (/^(fixtures|test-?data)$/.test(folder) && (depth === 0 || withTests.has(folders.slice(0, depth).join('/'))));
    if (folders.some(isForTests) || TEST_SETUP.test(posix.basename(path)) || /\.(test|spec)-d\./.test(path))
      return true;
    if (!isTestFile(path)) return false;
    return !isAmongSource(path) || (TEST_NAME.test(stemOf(path)) && !withoutTests.includes(path));
  };
}

export function pathKinds(files: string[]): (path: string) => PathKind {
  const isTest = testPaths(files);
  return (path) => {
    if (isTest(path)) return 'test';
    const folders = foldersOf(path);
    // Among the source these are ordinary names: a library may well have `src/build/` or `lib/app.config.js`.
    const sourceAt = folders.findIndex((folder) => SOURCE_FOLDER.test(folder));
    const outer = sourceAt === -1 ? folders : folders.slice(0, sourceAt);
    const isTool = sourceAt === -1 && TOOL_FILE.test(posix.basename(path));
    if (isTool || DECLARATIONS.test(path) || outer.some((folder) => SIDE_FOLDER.test(folder))) return 'other';
    if (SCRIPT.test(path)) return 'source';
    return COMPONENT.test(path) ? 'unread-source' : 'other';
  };
}

/** `module` is a file's path. Without an ending, it gets that of the language that its record states. */
export function loneModuleFiles(module: string, language = ''): ModuleFiles | { problem: string } {
  const source = SCRIPT.test(module) ? module : `${module}.${/^(typescript|ts)/i.test(language) ? 'ts' : 'js'}`;
  if (isTestFile(source)) return { problem: 'is named as a test is' };
  return { source, tests: source.replace(SCRIPT, '.test$&') };
}
