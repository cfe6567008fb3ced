import { expect, test } from 'vitest';
import { fileOfTest, testPaths } from '../../../src/runner/python/test-paths.ts';

const OF_TESTS = [
  'conftest.py',
  'pytest.ini',
  'pkg/test_a.py',
  'pkg/test_a_expected.json',
  'pkg/a_test.py',
  'pkg/fixtures/a.json',
  'pkg/tests/data/a.csv',
  'pkg/testdata/a.bin',
  'testing/helpers.py',
  'integration_tests/test_a.py',
  'integration_tests/server.py',
];
const OF_SOURCE = [
  'setup.cfg',
  'pkg/__init__.py',
  'pkg/latest.py',
  'pkg/contest/entry.py',
  'pkg/runtests.py',
  'pkg/testing/__init__.py',
  'pkg/test/client.py',
  'pytest_plugin/hooks.py',
];

test('tests, fixtures and test data are told from source whose path merely has "test" in it', () => {
  const files = [...OF_TESTS, ...OF_SOURCE];
  expect(files.filter(testPaths(files))).toEqual(OF_TESTS);
});

test.each([
  ['tests/test_a.py::Case::test_b[x::y]', 'tests/test_a.py'],
  ['tests/test_a.py', 'tests/test_a.py'],
  ['test_b', undefined],
  ['test_b[a/b.py::c', undefined],
])('the file of %s is %s', (name, file) => expect(fileOfTest(name)).toBe(file));
