import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FIXED, gradesOf, gradingOf, MODULE, patchOf } from '../../support/answers.ts';
import { Folder } from '../../support/folder.ts';
import { canRunTests, plainPython, returning, testFile } from '../../support/python.ts';

const OTHER = { 'lib/pkg/other.py': 'def g():\n    return 2\n' };
const returns = (value) => ({ [MODULE]: `def f():\n    return ${value}\n` });

/**
 * A record whose tests note each of their runs, and can be made to fail by a change to the machine. They run without the
 * sandbox, so that they reach both files.
 */
function counted(others = {}) {
  const machine = new Folder();
  const conftest = `import os, pytest
open(${JSON.stringify(machine.path('runs'))}, "a").write("x")
@pytest.fixture(autouse=True)
def machine():
    assert not os.path.exists(${JSON.stringify(machine.path('changed'))})
`;
  const files = {
    ...OTHER,
    'tests/conftest.py': conftest,
    'tests/test_other.py': testFile({ g: 'assert g() == 2', ...others }, 'from pkg.other import g'),
  };
  const { folder, flags } = gradingOf({ a: null }, { files });
  async function grade(answer, ...more) {
    machine.write({ runs: '' });
    const model_patch = patchOf({ ...returning(0), ...files }, answer);
    folder.write({ 'answers.jsonl': [{ instance_id: 'a', model_patch }] });
    const report = await folder.json('grade', 'answers.jsonl', '--no-sandbox', ...flags, ...more);
    return { result: report.results[0], grade: gradesOf(report).a, runs: machine.read('runs').length };
  }
  const kept = () => folder.list().filter((path) => path.startsWith('.grading/controls/'));
  return { folder, machine, flags, grade, kept };
}

describe.runIf(canRunTests)("the runs of a record's own code", () => {
  test('serve later answers, which get the results that they get without them', async () => {
    const { grade, kept, folder } = counted();
    const answers = {
      right: [returns('2 - 1'), 3],
      asBefore: [returns('+0'), 1],
      newlyWrong: [returns(2), 2],
      breaksOther: [{ [MODULE]: FIXED, 'lib/pkg/other.py': 'g = int\n' }, 4],
    };
    for (const [answer, runs] of Object.values(answers)) {
      const plain = await grade(answer, '--no-cache');
      rmSync(folder.path(plain.result.output), { recursive: true });
      expect(await grade(answer)).toEqual({ ...plain, runs });
      expect(plain.runs).toBeGreaterThan(runs);
    }

    const [file] = kept();
    folder.write({ [file]: folder.read(file).slice(0, -9) });
    expect(await grade(returns('-0'))).toMatchObject({ runs: 3 });
    expect(await grade(returns('-0'), '--timeout', '99')).toMatchObject({ runs: 3 });
    await folder.run('remove', 'a/x');
    expect(kept()).toEqual([]);
  });

  test('are not held against an answer once the machine has changed, and a skip is not kept', async () => {
    const { grade, kept, machine } = counted();
    await grade(returns(2));
    machine.write({ changed: '' });
    expect((await grade({ [MODULE]: FIXED })).grade).toMatch(/^skipped: .*test_new cannot run here/);
    expect(kept()).toEqual([]);
  });

  test('are made again when a package is installed', async () => {
    const { grade, flags } = counted();
    const { command, site } = plainPython();
    flags[1] = command;
    await grade(returns('+0'));
    site.write({ 'other-1.0.dist-info/METADATA': '' });
    expect(await grade(returns('-0'))).toMatchObject({ runs: 3 });
  });

  test('still show which missing programs are harmless', async () => {
    const conftest = `import contextlib, pytest, subprocess
@pytest.fixture(autouse=True)
def tries():
    with contextlib.suppress(OSError):
        subprocess.call(["drawmap"])
`;
    const { grade, folder } = gradingOf({ a: returns('+0') }, { files: { 'tests/conftest.py': conftest } });
    const plain = await grade();
    rmSync(folder.path(plain.results[0].output), { recursive: true });
    expect(await grade()).toEqual(plain);
    expect(gradesOf(plain).a).toMatch(/fails: assert 0 == 1$/);
  });
});

describe.runIf(canRunTests)('the other tests', () => {
  test('stop at the first that the answer breaks, but go on after a flaky one', async () => {
    const { grade, folder } = counted({
      flaky: 'assert type(g()) is int and os.environ["PYTHONHASHSEED"] == "0"',
      last: 'assert str(g()) == "2"',
    });
    const withG = (value) => grade({ [MODULE]: FIXED, 'lib/pkg/other.py': `def g():\n    return ${value}\n` });
    const { result } = await withG(3);
    expect(result.failedTest).toBe('tests/test_other.py::test_g');
    expect(folder.read(`${result.output}/answer-other-tests.log`)).not.toContain('test_last');
    expect((await withG('2.0')).result).toMatchObject({ failedTest: 'tests/test_other.py::test_last', leftOut: 1 });
  });
});
