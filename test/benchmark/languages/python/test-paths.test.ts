import { expect, test } from 'vitest';
import { definesTests, isTestFile, testPaths } from '../../../../src/benchmark/languages/python/test-paths.ts';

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

test('test.py and tests.py are tests outside a package, and may be its own code inside one', () => {
  const files = ['test.py', 'scripts/tests.py', 'pkg/__init__.py', 'pkg/test.py', 'pkg/tests.py', 'testing.py'];
  expect(files.filter(testPaths(files))).toEqual(['test.py', 'scripts/tests.py']);
  expect([...files, 'testparser.py', 'latest.py'].filter((path) => !isTestFile(path))).toEqual([
    'pkg/__init__.py',
    'latest.py',
  ]);
});

test.each([
  ['class A(TestCase):\n    def testA(self):\n        self.assertEqual(f(), 1)\n', true],
  ['def test_a():\n    with pytest.raises(KeyError):\n        f()\n', true],
  ['def test_odd(value):\n    # We assert nothing here.\n    return value % 2 == 1\n', false],
  ['class Client:\n    def open(self):\n        assert self.app\n', false],
])('whether %j defines tests: %s', (text, expected) => expect(definesTests(text)).toBe(expected));
