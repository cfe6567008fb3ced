import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { patchOf } from '../../support/answers.ts';
import { canRunTests, datasetOf, FLIPS, fixRecord, plainPython, returning, testFile } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

describe.runIf(canRunTests)('a task that asks for tests', () => {
  const upstream = new Upstream();
  const before = {
    ...returning('0  # SECRET'),
    'CHANGES.rst': 'Old news\n',
    'tests/test_m.py': testFile({ SECRET_outdated: 'assert f() == 0', kept: 'assert f() < 5' }),
  };
  const fixTests = { 'tests/test_m.py': testFile({ kept: 'assert f() < 5', SECRET: FLIPS }) };
  let [dataset, task, record, flags] = [];

  beforeAll(async () => {
    const told = { 'CHANGES.rst': 'SECRET\nOld news\n', 'docs/f.txt': 'SECRET', 'lib/pkg/news/1.bugfix': 'SECRET' };
    const fix = fixRecord(upstream, 'x', ['tests/test_m.py::test_SECRET'], { ...told, ...fixTests }, before);
    record = { ...fix, granularity: 'function', spec: 'SECRET', subject: 'SECRET', problem_statement: 'SECRET' };
    dataset = datasetOf([record]);
    flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
    const { results } = await dataset.json('tasks', 'out', '--kind', 'tests', ...flags);
    task = dataset.sub(`out/${results[0].folder}`);
  });

  test('has the fixed code, and nothing that tells of the bug', async () => {
    expect(task.read('repo/lib/pkg/m.py')).toBe(returning(1)['lib/pkg/m.py']);
    expect(task.read('repo/tests/test_m.py')).toContain('def test_kept');
    expect(task.read('repo/CHANGES.rst')).toBe('Old news\n');
    expect(task.read('TASK.md')).toContain('Write tests for the function f in lib/pkg/m.py.');
    const pattern = `SECRET|${record.commit.slice(0, 7)}`;
    expect((await execa('grep', ['-rlE', pattern, dataset.path('out')], { reject: false })).stdout).toBe('');
    expect((await execa(task.path('run'), ['pytest', '-q'])).stdout).toContain('1 passed');
  });

  test('is refused as the other kind', async () => {
    for (const command of ['tasks', 'grade']) {
      const { exit, stderr } = await dataset.run(command, 'out', '--kind', 'fix', ...flags);
      expect([exit, stderr]).toEqual([2, expect.stringContaining('This task is of the kind `tests`, not `fix`.')]);
    }
  });

  test("resolves the real fix's patch of the tests, which is for the tests as they were", async () => {
    dataset.write({ 'real.jsonl': [{ instance_id: 'x', model_patch: patchOf(before, fixTests) }] });
    const report = await dataset.json('grade', 'real.jsonl', '--kind', 'tests', ...flags);
    expect(report.resolved_ids).toEqual(['x']);
  }, 60_000);
});

test.runIf(canRunTests)(
  'grades the work in a folder, for a module without tests, with its kills and its coverage',
  async () => {
    const code = (limit, low = '"low"') =>
      `def size(n):\n    """Names a size."""\n    if n ${limit}:\n        return ${low}\n    for _ in range(n):\n        if n > 99:\n            return "huge"\n    return "high"\n`;
    const fixed = code('<= 1');
    const dataset = datasetOf([{ id: 'm', module: 'sizes', source_before: code('< 1'), source_after: fixed }]);
    const flags = ['--no-install', '--python', plainPython().command];
    const { results } = await dataset.json('tasks', 'out', '--kind', 'tests', ...flags);
    const [{ digest }] = (await dataset.json('grade', 'out', ...flags)).results;
    const mutants = [code('<= 1', 'None'), fixed.replace('99', '100')].map((text) => ({
      kind: 'constant',
      diff: patchOf({ 'sizes.py': fixed }, { 'sizes.py': text }),
      killedBy: null,
    }));
    dataset.write({ 'mutants.jsonl': [{ id: 'm', project: '', digest, mutants }] });
    const [empty] = (await dataset.json('grade', 'out', ...flags)).results;
    expect(empty).toMatchObject({ grade: 'empty', mutants: 2, killed: 0 });

    const suite = 'from sizes import size\ndef test_sizes():\n    assert [size(1), size(2)] == ["low", "high"]\n';
    dataset.write({ [`out/${results[0].folder}/repo/test_sizes.py`]: suite });
    const { stdout } = await dataset.run('grade', 'out', '--out', 'report.json', ...flags);
    expect(stdout).toContain('resolved    m (kills 1 of 2 mutants; covers 6 of 7 lines and 5 of 6 branches)');
    expect(stdout).toContain('Bugs caught: 1 of 1 (100.0%).\nMutants killed: 1 of 2 (50.0%), in 1 record.');
    expect(JSON.parse(dataset.read('report.json')).results[0].killedBy).toEqual(['test_sizes.py::test_sizes', null]);
    expect((await dataset.run('score', 'report.json')).stdout).toMatch(/all +1 +1 +100.0%/);

    // A grade is stored with its mutants, so others are run afresh.
    dataset.write({ 'mutants.jsonl': [{ id: 'm', project: '', digest, mutants: mutants.slice(1) }] });
    expect((await dataset.json('grade', 'out', ...flags)).results[0]).toMatchObject({ mutants: 1, killed: 0 });
  },
  90_000,
);
