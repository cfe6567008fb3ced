import { beforeAll, describe, expect, test } from 'vitest';
import {
  canRunTests,
  datasetOf,
  FLIPS,
  fixRecord,
  plainPython,
  returning,
  testFile,
  verdictsOf,
} from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

const SUBTESTS = `import unittest
class Parts(unittest.TestCase):
    def test_parts(self):
        for value in [1, 1]:
            with self.subTest(value):
                self.assertEqual(f(), value)
    def test_never(self):
        with self.subTest():
            self.assertEqual(f(), 2)
`;
const SPACED = `@pytest.mark.parametrize("text", ["a b", "a c"])\ndef test_spaced(text):\n    ${FLIPS}\n`;
const NEW_NAME = { 'lib/pkg/new.py': '', 'tests/test_new.py': testFile({ new: 'pass' }, 'import pkg.new') };
const FIXTURE = 'import pytest\n@pytest.fixture\ndef text():\n    return open("tests/data/text.txt").read()\n';

/** A case whose test runs this code on the parent only, and has nothing else to fail for. */
const onParent = (code, verdict) => ({
  tests: ['t.py::test_a'],
  after: { 't.py': testFile({}, `def test_a(capfd):\n    if f() == 0:\n        ${code}\n`) },
  verdict,
});

/** Each case is a project. `tests` are the record's, and `after` and `before` are files besides the package. */
const CASES = {
  'tests flip by every kind of name, and in a file that the parent cannot import': {
    tests: [
      't.py::test_flips',
      't.py::Parts::test_parts',
      't.py::test_spaced[a',
      'tests/test_new.py::test_new',
      'test_bare',
    ],
    after: {
      ...NEW_NAME,
      't.py': testFile({ flips: FLIPS, flips_not: 'assert 0' }, SUBTESTS + SPACED),
      'tests/test_bare.py': testFile({ bare: FLIPS }),
      'pytest.ini': '[pytest]\naddopts = -x --cov=pkg\n',
    },
    verdict: /^PASS/,
  },
  'a test passes on both commits, beside a file that the parent cannot import': {
    tests: ['tests/test_new.py::test_new', 'tests/test_old.py::test_old'],
    after: { ...NEW_NAME, 'tests/test_old.py': testFile({ old: 'pass' }) },
    verdict: /^FAIL tests\/test_old.py::test_old does not fail on the parent$/,
  },
  'a commit adds only a fixture, its data and a test': {
    tests: ['tests/test_a.py::test_a'],
    after: {
      ...returning(0),
      'conftest.py': FIXTURE,
      'tests/data/text.txt': 'x',
      'tests/test_a.py': 'def test_a(text):\n    assert text == "x"\n',
    },
    verdict: /^FAIL .*does not fail on the parent$/,
  },
  'a conftest.py keeps the tests from running on the parent': {
    tests: ['t.py::test_a'],
    after: { 'lib/pkg/new.py': '', 'conftest.py': 'import pkg.new\n', 't.py': testFile({ a: 'pass' }) },
    verdict: /^SKIP .*no result on the parent.*pkg\.new/,
  },
  'a subtest fails on the fix': {
    tests: ['t.py::Parts::test_never'],
    after: { 't.py': testFile({}, SUBTESTS) },
    verdict: /^FAIL .*fails on the fix: AssertionError: 1 != 2/,
  },
  'a plugin is missing': {
    tests: ['t.py::test_fixture', 't.py::test_async', 't.py::test_mark'],
    after: {
      't.py': [
        'import pytest\ndef test_fixture(mocker): pass',
        'async def test_async(): pass',
        '@pytest.mark.freeze_time("2020")\ndef test_mark(): assert 0\n',
      ].join('\n'),
    },
    verdict: /^SKIP .*fixture 'mocker' not found/,
  },
  'the parent needs a package that is not installed, and that a module of the project is named after': {
    tests: ['t.py::test_a'],
    before: { 'lib/pkg/m.py': 'import not_installed_here\n', 'lib/pkg/not_installed_here.py': '' },
    after: { 't.py': testFile({ a: 'pass' }) },
    verdict: /^SKIP .*no result on the parent.*not_installed_here/,
  },
  'a commit adds only a fixture, in a module of the package': {
    tests: ['t.py::test_a'],
    before: { 'lib/pkg/plugin.py': '' },
    after: {
      ...returning(0),
      'lib/pkg/plugin.py': 'import pytest\n@pytest.fixture\ndef one():\n    return 1\n',
      'conftest.py': 'pytest_plugins = ["pkg.plugin"]\n',
      't.py': 'def test_a(one):\n    assert one == 1\n',
    },
    verdict: /^SKIP .*no result on the parent: fixture 'one' not found/,
  },
  'the parent only meets the limit on memory': onParent('bytearray(2 ** 33)', /^SKIP .*on the parent.*memory/),
  'the parent only meets the limit on output': onParent(
    'with capfd.disabled(): [print("x" * 2 ** 20) for _ in range(2 ** 20)]',
    /^SKIP .*on the parent.*output/,
  ),
  "the parent only meets the limit on a file's size": onParent(
    'open("big", "w").truncate(2 ** 31)',
    /^SKIP .*on the parent.*size of a file/,
  ),
  'the parent only meets a full disk': onParent(
    'open("/dev/full", "wb", 0).write(b"x")',
    /^SKIP .*on the parent.*disk is full/,
  ),
  'a test that flips is still marked as an expected failure': {
    tests: ['t.py::test_a'],
    after: { 't.py': testFile({}, `@pytest.mark.xfail\ndef test_a():\n    ${FLIPS}\n`) },
    verdict: /^PASS/,
  },
  'an installed copy is imported in place of the checkout': {
    tests: ['t.py::test_a'],
    before: { 'lib/copied/__init__.py': 'VALUE = 0\n' },
    after: {
      'lib/copied/__init__.py': 'VALUE = 1\n',
      't.py': [
        'import sys\nsys.path.sort(key=lambda path: "site-packages" not in path)',
        'import copied\ndef test_a():\n    assert copied.VALUE == 1\n',
      ].join('\n'),
    },
    verdict: /^SKIP .*an installed copy of copied was imported/,
  },
};

describe.runIf(canRunTests)('the verdict when', () => {
  let verdicts: string[];
  beforeAll(async () => {
    const upstream = new Upstream();
    const records = Object.values(CASES).map(({ tests, after, before }, index) =>
      fixRecord(upstream, `r${index}`, tests, after, before),
    );
    const python = plainPython();
    python.site.write({ 'copied/__init__.py': 'VALUE = 0\n' });
    const flags = ['--no-install', '--python', python.command, ...upstream.flags];
    verdicts = Object.values(verdictsOf(await datasetOf(records).json('verify', ...flags)));
  });

  for (const [index, [name, { verdict }]] of Object.entries(CASES).entries())
    test(name, () => expect(verdicts[index]).toMatch(verdict));
});
