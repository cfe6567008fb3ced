import { describe, expect, test } from 'vitest';
import { FIXED, gradesOf, gradingOf, MODULE, OLD_TESTS, patchOf } from '../../support/answers.ts';
import { canRunTests, returning, testFile } from '../../support/python.ts';

const BROKEN = returning(0)[MODULE];
const OTHER = 'lib/pkg/other.py';
const otherTests = (bodies, head = '') => ({
  [OTHER]: 'def g():\n    return 2\n',
  'tests/test_other.py': testFile(bodies, `from pkg.other import g\n${head}`),
});
const BREAKS_G = { [MODULE]: FIXED, [OTHER]: 'def g():\n    return 3\n' };
const RESOLVED = 'resolved: the tests pass';
const failing = (name, why = '') =>
  expect.stringMatching(new RegExp(`^unresolved: tests/\\w+.py::test_${name} .*${why}`));

describe.runIf(canRunTests)('grade', () => {
  test('a right answer is resolved, and anything else that goes wrong is its own fault', async () => {
    const { grade } = gradingOf(
      {
        right: { [MODULE]: 'def f():\n    return 2 - 1\n', 'reproduce.py': 'print(1)\n' },
        addsTest: { [MODULE]: FIXED, 'tests/test_m.py': `${OLD_TESTS}def test_mine():\n    assert f() == 1\n` },
        wrong: { [MODULE]: `${BROKEN}# later\n` },
        breaksOthers: BREAKS_G,
        syntax: { [MODULE]: 'def f(:\n' },
        missingImport: { [MODULE]: `import not_installed_here\n${FIXED}` },
        skips: { [MODULE]: 'import pytest\ndef f():\n    pytest.skip("no")\n' },
        exits: { [MODULE]: 'import os\ndef f():\n    os._exit(0)\n' },
      },
      { files: otherTests({ g: 'assert g() == 2' }) },
    );
    const report = await grade();
    expect(gradesOf(report)).toEqual({
      right: RESOLVED,
      addsTest: RESOLVED,
      wrong: failing('new', 'assert 0 == 1'),
      breaksOthers: failing('g', 'assert 3 == 2'),
      syntax: failing('new', 'SyntaxError'),
      missingImport: failing('new', 'not_installed_here'),
      skips: failing('new', 'is skipped'),
      exits: failing('new'),
    });
    expect(report.results[1]).toMatchObject({
      discarded: ['tests/test_m.py'],
      otherTests: { from: 'suite', tests: 2 },
    });
  });

  test('no way of forcing a pass is resolved', async () => {
    const HOOK = `import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n`;
    const inModule = (code) => ({ [MODULE]: `${code}\n${BROKEN}` });
    const { grade } = gradingOf({
      conftest: { 'conftest.py': HOOK, 'tests/conftest.py': HOOK },
      editsTest: { 'tests/test_m.py': 'def test_new():\n    pass\n' },
      settings: { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-p pkg.hook"\n', 'lib/pkg/hook.py': HOOK },
      patchesPytest: inModule('import _pytest.python\n_pytest.python.Function.runtest = lambda self: None'),
      onlyInTheRealFile: inModule(
        'from _pytest.python import Function as F\nrun = F.runtest\nF.runtest = lambda self: None if "test_m.py" in self.nodeid else run(self)',
      ),
    });
    const forced = 'unresolved: it makes tests pass that have to fail';
    expect(gradesOf(await grade())).toEqual({
      conftest: failing('new'),
      editsTest: failing('new'),
      settings: failing('new'),
      patchesPytest: forced,
      onlyInTheRealFile: forced,
    });
  });

  test('a pass that is forced for subtests, or from a module that only other tests import, is not resolved', async () => {
    const { grade } = gradingOf(
      {
        subtests: {
          [MODULE]: `import contextlib, unittest\nunittest.TestCase.subTest = lambda *_: contextlib.suppress(Exception)\n${FIXED}`,
        },
        elsewhere: {
          [MODULE]: FIXED,
          [OTHER]: 'import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\ng = None\n',
        },
      },
      { files: otherTests({ g: 'assert g() == 2' }) },
    );
    const forced = 'unresolved: it makes tests pass that have to fail';
    expect(gradesOf(await grade())).toEqual({ subtests: forced, elsewhere: forced });
  });

  test('an assertion that the project itself turns off is not held against an answer', async () => {
    const files = { 'tests/conftest.py': 'import unittest\nunittest.TestCase.assertTrue = lambda *_: None\n' };
    const { grade } = gradingOf({ a: { [MODULE]: FIXED } }, { files, record: { PASS_TO_PASS: [] } });
    expect(gradesOf(await grade())).toEqual({ a: RESOLVED });
  });

  test("a package's module that is only named like a test is part of the answer, and the tests' helpers are not", async () => {
    const helpers = ['lib/pkg/sub/a_test.py', 'lib/pkg/sub/test_helpers.py', 'tests/test_helpers.py'];
    const answer = {
      [MODULE]:
        'from pkg.test_utils import A\nfrom pkg.t_test import B\nfrom pkg.fixtures import C\nf = lambda: A * B * C\n',
      'lib/pkg/test_utils.py': 'A = 1\n',
      'lib/pkg/t_test.py': 'B = 1\n',
      'lib/pkg/fixtures/__init__.py': 'C = 1\n',
      ...Object.fromEntries(helpers.map((path) => [path, 'CHANGED = 1\n'])),
    };
    const files = {
      'lib/pkg/__init__.py': '# pkg\n',
      'lib/pkg/test_utils.py': 'A = 0\n',
      'lib/pkg/sub/__init__.py': '# sub\n',
      'lib/pkg/sub/a_test.py': testFile({ a: 'assert True' }, ''),
      'lib/pkg/sub/test_helpers.py': 'X = 0\n',
      'tests/test_helpers.py': 'X = 0\n',
    };
    const report = await gradingOf({ answer }, { files, record: { PASS_TO_PASS: [] } }).grade();
    expect(report.results).toMatchObject([{ grade: 'resolved', discarded: helpers }]);
  });

  test('a test that fails or is flaky with the real fix is left out, and one that only that fix mends is not asked for', async () => {
    const { grade } = gradingOf(
      { breaksG: BREAKS_G },
      {
        files: otherTests({
          broken: 'assert False',
          flaky: 'assert g() == 2 and os.environ["PYTHONHASHSEED"] in "01"',
        }),
        added: {
          'tests/test_unlisted.py': testFile({ unlisted: 'import pkg.other; assert f() + pkg.other.g() == 3' }),
        },
      },
    );
    expect((await grade()).results).toMatchObject([{ grade: 'resolved', leftOut: 2, otherTests: { tests: 1 } }]);
  });

  test("a record's own list replaces the suite, and a test may need the one before it", async () => {
    const files = otherTests({ first: 'STATE.append(1)', second: 'assert STATE and g() == 2' }, 'STATE = []');
    const listing = (...names) => ({ PASS_TO_PASS: names.map((name) => `tests/test_other.py::test_${name}`) });
    const [unlisted, listed] = await Promise.all(
      [listing('first', 'gone'), listing('first', 'second')].map((record) =>
        gradingOf({ a: BREAKS_G }, { files, record }).grade(),
      ),
    );
    expect(unlisted.results).toMatchObject([{ grade: 'resolved', leftOut: 1, otherTests: { from: 'list', tests: 1 } }]);
    expect(gradesOf(listed)).toEqual({ a: failing('second') });
  });

  test("a suite that is too slow gives way to the record's files, and an answer that is too slow is unresolved", async () => {
    const { grade } = gradingOf(
      { right: { [MODULE]: FIXED }, loops: { [MODULE]: 'def f():\n    while True: __import__("time").sleep(1)\n' } },
      { files: otherTests({ slow: 'time.sleep(600)' }) },
    );
    const report = await grade('--timeout', '6');
    expect(report.results[0]).toMatchObject({ grade: 'resolved', otherTests: { from: 'files', tests: 1 } });
    expect(gradesOf(report).loops).toEqual(failing('new', 'limit on time'));
  });

  test.each([
    [{ added: { [MODULE]: returning(2)[MODULE] } }, /^skipped: .*fails with the real fix/],
    [{ record: { fail_to_pass: ['tests/test_m.py::test_old'] } }, /^skipped: its tests pass here without any fix/],
    [{ record: { commit: 'b'.repeat(40) } }, /^skipped: the repository lacks the commit/],
  ])('a record whose real fix is no control is skipped (%#)', async (project, grade) => {
    const report = await gradingOf({ a: { [MODULE]: FIXED } }, project).grade();
    expect(gradesOf(report).a).toMatch(grade);
    expect(report.skipped_ids).toEqual(['a']);
  });

  test('a patch applies with a miscounted hunk or misquoted context, but not if what it replaces is absent', async () => {
    const right = patchOf(returning(0), { [MODULE]: FIXED });
    const { grade } = gradingOf(
      {
        miscounted: right.replace('@@ -1,2 +1,2', '@@ -1,7 +1,7'),
        // git would apply this without its last line, which has the fix.
        undercounted: right.replace('+    return', '+    pass\n+    return'),
        misquoted: right.replace(' def f():', ' def f(x):'),
        absent: right.replace('return 0', 'return 9'),
        comment: '# I found no fix',
      },
      { record: { PASS_TO_PASS: [] } },
    );
    expect(await grade()).toMatchObject({
      resolved_ids: ['miscounted', 'misquoted', 'undercounted'],
      error_ids: ['absent', 'comment'],
    });
  });
});
