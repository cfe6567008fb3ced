import { posix } from 'node:path';

/** Folders that always belong to the tests. */
const TEST_FOLDER = /^(tests|test[_-]?data|__snapshots__|cassettes)$/i;
/** Folders that may instead be a package's own code, as `numpy/testing` and `django/test` are. */
const POSSIBLE_TEST_FOLDER = /^(t|specs?|fixtures|testing|testsuite|(\w+[_-]|unit)?tests?|tests?[_-]\w+)$/i;
const PYTEST_FILES = ['conftest.py', 'pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml'];

/** Names that are only given to test modules. */
const TEST_MODULE = /^(tests?_.*|.*_tests?|unittest_.*)\.py$/;
/** Names of test modules that a package may also give to its own code, as `werkzeug/test.py` and `jinja2/tests.py` do. */
const PLAIN_TEST_MODULE = /^tests?\.py$/;

/** Whether pytest or unittest would look for tests in a file of this name. unittest looks in every `test*.py`. */
export function isTestFile(path: string): boolean {
  const name = posix.basename(path);
  return TEST_MODULE.test(name) || /^test\w*\.py$/.test(name);
}

/** Whether a module has a function that is named as a test, and checks something. */
export function definesTests(text: string): boolean {
  return /^\s*(async\s+)?def test/m.test(text) && /^[^#\n]*(\bassert|\braises\(|\bself\.fail)/m.test(text);
}

/**
 * Given all of a tree's files, returns a test of whether a path is part of the tests, their fixtures or their data.
 * `withoutTests` are files that are known to define no test. In a package, their names do not make them test modules.
 */
export function testPaths(files: string[], withoutTests: string[] = []): (path: string) => boolean {
  const foldersOf = (isWanted: (path: string) => boolean): Set<string> =>
    new Set(files.filter(isWanted).map((path) => posix.dirname(path)));
  const packages = foldersOf((path) => posix.basename(path) === '__init__.py');
  const ownCode = new Set(withoutTests.filter((path) => packages.has(posix.dirname(path))));
  const isTestModule = (path: string): boolean => TEST_MODULE.test(posix.basename(path)) && !ownCode.has(path);
  const withTests = foldersOf((path) => isTestModule(path) || posix.basename(path) === 'tests.py');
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
    const [name, folder] = [posix.basename(path), posix.dirname(path)];
    if (isTestModule(path) || PYTEST_FILES.includes(name)) return true;
    if (PLAIN_TEST_MODULE.test(name) && !packages.has(folder)) return true;
    if ((name.startsWith('test_') || TEST_MODULE.test(name)) && withTests.has(folder)) return true;
    return parts.some((_, depth) => depth > 0 && isTestFolder(parts.slice(0, depth).join('/')));
  };
}
