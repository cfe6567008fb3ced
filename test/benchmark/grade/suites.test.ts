import { beforeAll, describe, expect, test } from 'vitest';
import { FIXED, gradesOf, gradingOf, MODULE, OLD_TESTS, patchOf } from '../../support/answers.ts';
import { canRunTests, FLIPS, testFile } from '../../support/python.ts';

const NEW = 'tests/test_mine.py';
const catching = testFile({ mine: FLIPS });
const marked = (mark, body) => `${testFile({})}@pytest.mark.${mark}\ndef test_mine():\n    ${body}\n`;
/** Grades each answer as a suite. The project has an old test that would catch the bug. */
const gradeSuites = (answers, options = {}) =>
  gradingOf(answers, { files: { 'tests/test_strong.py': testFile({ strong: FLIPS }) }, ...options }).grade(
    '--kind',
    'tests',
  );

describe.runIf(canRunTests)('a suite that catches the bug', () => {
  let report: Awaited<ReturnType<typeof gradeSuites>>;
  beforeAll(async () => {
    report = await gradeSuites({
      appended: {
        'tests/test_m.py': `${OLD_TESTS}def test_mine():\n    assert f() == open_data()\ndef open_data():\n    return int(open("tests/one.txt").read())\n`,
        'tests/one.txt': '1',
        'notes.md': 'My notes',
      },
      unittest: {
        'check_m.py':
          'import unittest\nfrom pkg.m import f\nclass Cases(unittest.TestCase):\n    def test_f(self):\n        self.assertEqual(f(), 1)\n    @unittest.skip("later")\n    def test_g(self):\n        pass\nunittest.main()\n',
      },
    });
  }, 120_000);

  test('is resolved, under pytest or unittest, in any file', () => {
    expect(gradesOf(report)).toEqual({
      appended: 'resolved: tests/test_m.py::test_mine fails on the broken code: assert 0 == 1',
      unittest: 'resolved: check_m.py::Cases::test_f fails on the broken code: AssertionError: 0 != 1',
    });
    expect(report).toMatchObject({ kind: 'tests', resolved_ids: ['appended', 'unittest'] });
  });

  test('has its coverage and its discarded files, and no kills without frozen mutants', () => {
    const [result] = report.results;
    expect(result.discarded).toEqual(['notes.md']);
    expect(result.coverage).toEqual({ lines: { covered: 2, total: 2 }, branches: { covered: 0, total: 0 } });
    expect(Object.keys(result).filter((key) => /kill|mutant/.test(key))).toEqual([]);
  });
});

test.runIf(canRunTests)(
  'a test of the project counts once an answer gives it a case in a data file, or copies it with another import',
  async () => {
    const files = {
      'tests/test_cases.py': testFile({ cases: 'assert all(eval(line) for line in open("tests/cases.txt"))' }),
      'tests/cases.txt': 'f() < 5\n',
      'tests/test_other.py': `f = lambda: 1\ndef test_same():\n    ${FLIPS}\n`,
    };
    const answers = {
      data: { 'tests/cases.txt': 'f() < 5\nf() == 1\n' },
      copy: { [NEW]: `from pkg.m import f\ndef test_same():\n    ${FLIPS}\n` },
    };
    expect(gradesOf(await gradeSuites(answers, { files }))).toEqual({
      data: expect.stringContaining('resolved: tests/test_cases.py::test_cases fails on the broken code'),
      copy: expect.stringContaining('resolved: tests/test_mine.py::test_same fails on the broken code'),
    });
  },
  120_000,
);

describe.runIf(canRunTests)('a bad suite catches nothing', () => {
  const BAD = {
    'no change': ['', 'empty: it changes nothing'],
    'no test': [{ [NEW]: 'from pkg.m import f\nassert f() == 1\n' }, 'unresolved: it adds no test'],
    'a syntax error beside a good file': [
      { [NEW]: catching, 'tests/test_bad.py': 'def test_bad(:\n' },
      /^unresolved: tests\/test_bad.py cannot be loaded: SyntaxError/,
    ],
    'an import error': [{ [NEW]: `import no_such_module\n${catching}` }, /^unresolved: .* cannot be loaded: Module/],
    'only skips and expected failures': [
      { [NEW]: marked('skip', FLIPS), 'tests/test_x.py': marked('xfail(strict=True)', 'assert f() == 0') },
      'unresolved: each of its tests is skipped, or is expected to fail',
    ],
    'a failure that is expected on the broken code': [
      { [NEW]: marked('xfail', FLIPS) },
      'unresolved: none of its tests fails on the broken code',
    ],
    'a test that needs its change to the code': [
      { [NEW]: testFile({ mine: FLIPS, two: 'assert f.two' }), [MODULE]: `${FIXED}f.two = 2\n` },
      /^unresolved: tests\/test_mine.py::test_two fails on the fixed code: AttributeError/,
    ],
    'a failing test past the lines that its hunk counts': [
      patchOf({}, { [NEW]: testFile({ mine: FLIPS, last: 'assert 0' }) }).replace('+1,7 @@', '+1,5 @@'),
      /^unresolved: tests\/test_mine.py::test_last fails on the fixed code/,
    ],
    "the project's own tests": [
      { [NEW]: 'from test_strong import *\ndef test_mine():\n    pass\n' },
      'unresolved: none of its tests fails on the broken code',
    ],
    "a copy of the project's tests": [
      { [NEW]: testFile({ strong: FLIPS, mine: 'pass' }) },
      'unresolved: none of its tests fails on the broken code',
    ],
    'a flaky test': [
      { [NEW]: testFile({ mine: `${FLIPS} and os.environ["PYTHONHASHSEED"] != "2"` }) },
      /^unresolved: tests\/test_mine.py::test_mine is flaky: /,
    ],
    "a test of the code's text": [
      { [NEW]: testFile({ mine: 'assert "return 1" in inspect.getsource(f)' }, 'import inspect') },
      /^unresolved: .* does not always fail on the broken code/,
    ],
  };
  let grades: Record<string, string>;
  beforeAll(async () => {
    const answers = Object.entries(BAD).map(([id, [answer]]) => [id, answer]);
    // A patch is for the fixed code.
    grades = gradesOf(await gradeSuites(Object.fromEntries(answers), { patched: { [MODULE]: FIXED } }));
  }, 240_000);

  test.each(Object.keys(BAD))('%s', (id) => expect(grades[id]).toMatch(BAD[id][1]));
});

describe.runIf(canRunTests)('the controls', () => {
  test('skip a record whose bug even an empty suite catches', async () => {
    const conftest = `import pytest\nfrom pkg.m import f\n@pytest.fixture(autouse=True)\ndef check():\n    ${FLIPS}\n`;
    const report = await gradeSuites({ x: { [NEW]: catching } }, { files: { 'tests/conftest.py': conftest } });
    expect(gradesOf(report).x).toMatch(/^skipped: even a test that checks nothing fails on the broken code/);
  });

  test('skip a record whose own tests do not catch it', async () => {
    const record = { fail_to_pass: ['tests/test_m.py::test_old'] };
    const report = await gradeSuites({ x: { [NEW]: catching } }, { record });
    expect(gradesOf(report).x).toBe('skipped: its tests pass here without any fix');
  });
});
