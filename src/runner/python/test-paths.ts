import { posix } from 'node:path';

/** Folders that always belong to the tests. */
const TEST_FOLDER = /^(tests|test[_-]?data|__snapshots__|cassettes)$/i;
/** Folders that may instead be a package's own code, as `numpy/testing` and `django/test` are. */
const POSSIBLE_TEST_FOLDER = /^(t|specs?|fixtures|testing|testsuite|(\w+[_-]|unit)?tests?|tests?[_-]\w+)$/i;
const PYTEST_FILES = ['conftest.py', 'pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml'];

/** Whether a file is named as pytest and unittest name their test modules. */
export function isTestFile(path: string): boolean {
  return /^(tests?_.*|.*_tests?|unittest_.*|tests)\.py$/.test(posix.basename(path));
}

/** Given all of a tree's files, returns a test of whether a path is part of the tests, their fixtures or their data. */
export function testPaths(files: string[]): (path: string) => boolean {
  const foldersOf = (isWanted: (path: string) => boolean): Set<string> =>
    new Set(files.filter(isWanted).map((path) => posix.dirname(path)));
  const withTests = foldersOf(isTestFile);
  const packages = foldersOf((path) => posix.basename(path) === '__init__.py');
  const isTestFolder = (folder: string): boolean => {
    const name = posix.basename(folder);
    if (TEST_FOLDER.test(name)) return true;
    if (!POSSIBLE_TEST_FOLDER.test(name)) return false;
    if (withTests.has(folder)) return true;
    if (folder === name) return /^(test|testing|fixtures)$/.test(name) || !packages.has(folder);
    return name === 'fixtures' && withTests.has(posix.dirname(folder)) && !packages.has(folder);
  };
  return (path) => {
    const parts = path.split('/');
    if (isTestFile(path) || PYTEST_FILES.includes(parts.at(-1) ?? '')) return true;
    if (parts.at(-1)?.startsWith('test_') && withTests.has(posix.dirname(path))) return true;
    return parts.some((_, depth) => depth > 0 && isTestFolder(parts.slice(0, depth).join('/')));
  };
}

/** Returns the file in a pytest id. Undefined for the bare name of a function, as SymPy's tests are listed. */
export function fileOfTest(name: string): string | undefined {
  const [file = ''] = name.split('::');
  return /^\w+(\[.*)?$/s.test(name) ? undefined : file;
}
