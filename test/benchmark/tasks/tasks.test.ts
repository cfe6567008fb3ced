import { renameSync } from 'node:fs';
import { execa } from 'execa';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { readTaskList, treeOfWork } from '../../../src/benchmark/tasks/work.ts';
import { History } from '../../../src/dataset/upstream/history.ts';
import { Folder } from '../../support/folder.ts';
import { SOON } from '../../support/processes.ts';
import { canRunTests, datasetOf, fixRecord, plainPython, returning, testFile } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

const FIX = returning('1  # SECRET_FIX');
const SECRETS = 'SECRET_FIX|secret_test|SECRET_LATER';

describe.runIf(canRunTests)('tasks', () => {
  const upstream = new Upstream();
  let python: ReturnType<typeof plainPython>;
  let record: ReturnType<typeof fixRecord>;
  let first: Awaited<ReturnType<typeof handOut>>;

  async function handOut(records, ...args) {
    const dataset = datasetOf(records);
    const again = (...more) =>
      dataset.json('tasks', 'out', '--no-install', '--python', python.command, ...upstream.flags, ...more);
    const { results } = await again(...args);
    return { dataset, again, results, task: dataset.sub(`out/${results[0].folder}`) };
  }
  const run = (task, args, options = {}) => execa(task.path('run'), args, { reject: false, all: true, ...options });

  beforeAll(async () => {
    python = plainPython();
    // The machine has a later release of the project, and another package has a copy of it.
    const later = FIX['lib/pkg/m.py'];
    python.site.write({
      'pkg/m.py': later,
      'pkg/__init__.py': '',
      'pkg-9.0.dist-info/METADATA': 'Name: pkg\nVersion: 9.0\n\nSECRET_LATER',
      'other/_vendor/pkg.py': later,
      'other/_vendor/__pycache__/pkg.cpython-311.pyc': later,
    });
    const fix = fixRecord(
      upstream,
      'widget',
      ['tests/test_new.py::test_secret_test'],
      { ...FIX, 'tests/test_new.py': testFile({ secret_test: 'assert f() == 1' }) },
      { 'pytest.ini': '[pytest]\naddopts = --cov=pkg\n', 'tests/test_old.py': testFile({ old: 'assert f() == 1' }) },
    );
    const short = fix.commit.slice(0, 8);
    record = { ...fix, id: `a__widget-${short}`, spec: `f is wrong. (#297)\n\`\`\`\n# See ${short}, not deadbeef.` };
    first = await handOut([record]);
  });

  test('nothing in the folder, in its git objects or in sight of `run` has the fix, its tests or its commit id', async () => {
    const { dataset, task, results } = first;
    expect(results).toMatchObject([
      { id: record.id, status: 'written', folder: expect.stringMatching(/^widget-[g-z]+$/) },
    ]);
    const statement = 'f is wrong.\n```\n# See [commit], not deadbeef.';
    expect(JSON.parse(dataset.read('out/tasks.jsonl'))).toEqual({
      instance_id: record.id,
      folder: results[0].folder,
      problem_statement: statement,
    });
    expect(task.read('TASK.md')).toContain(`\n\`\`\`\`text\n${statement}\n\`\`\`\`\n`);
    expect(dataset.read('out/.gitignore')).toBe('*\n');

    const secrets = `${SECRETS}|${record.commit.slice(0, 7)}`;
    const repo = task.sub('repo');
    expect(repo.git('log', '--all', '--format=%an %at')).toBe('Task 946684800');
    expect(repo.git('status', '--porcelain')).toBe('');
    const objects = repo.git('cat-file', '--batch-all-objects', '--batch');
    expect(objects).toContain('return 0');
    expect(objects + JSON.stringify(task.contents())).not.toMatch(new RegExp(secrets));

    const search = ['grep', '-rlsE', secrets, process.env.TEST_HOME];
    expect((await execa(search[0], [...search.slice(1, -1), python.site.root])).stdout.split('\n')).toHaveLength(4);
    expect(await run(task, search)).toMatchObject({ stdout: '' });
    expect((await run(task, ['ls', '-A', '..', '../..'])).stdout).toBe(`..:\nrepo\n\n../..:\n${results[0].folder}`);
    const version = 'import importlib.metadata as m; print(m.version("pkg"))';
    expect((await run(task, ['python', '-c', version])).all).toBe('9.0');
    expect((await run(task, ['touch', '.git/config'])).all).toContain('Read-only');
  });

  test('`run` works in a folder that has moved, several at once, and what it leaves is no work', async () => {
    const copy = first.dataset.sub('out').copy();
    const moved = new Folder().sub("it's moved");
    renameSync(copy.root, moved.root);
    const task = moved.sub(first.results[0].folder);
    const [plain, asModule, piped] = await Promise.all([
      run(task, ['pytest', '-q']),
      run(task, ['python', '-m', 'pytest', '-q']),
      run(task, ['python', '-'], { input: 'import sys, pkg.m; print(pkg.m.f()); sys.exit(7)' }),
    ]);
    for (const result of [plain, asModule])
      expect(result).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('1 failed') });
    expect(piped).toMatchObject({ exitCode: 7, stdout: '0', stderr: '' });

    const history = new History(upstream.path('a/widget.git')).withScratch(new Folder().root);
    const [{ repo }] = await readTaskList(moved.root);
    const changes = async () =>
      history.changedPaths(`${record.commit}^`, await treeOfWork(history, `${record.commit}^`, repo));
    expect(await changes()).toEqual([]);
    await run(task, ['sed', '-i', 's/0/ 1/', 'lib/pkg/m.py']);
    expect(await changes()).toEqual(['lib/pkg/m.py']);
    expect((await run(task, ['pytest', '-q'])).all).toContain('1 passed');
  });

  test('a killed `run` leaves the code where it is', async () => {
    const { task } = first;
    const running = run(task, ['sh', '-c', 'touch started.pyc; sleep 600']);
    await vi.waitFor(() => expect(task.has('repo/started.pyc')).toBe(true), SOON);
    running.kill('SIGKILL');
    // The output ends only when the command has.
    await running;
    expect(task.read('repo/lib/pkg/m.py')).toContain('return 0');
  });

  test('a second call keeps the work and the earlier lines, and renews `run`', async () => {
    const { spec, ...unstated } = record;
    const { dataset, task, again } = await handOut(
      [
        record,
        { ...record, id: 'function', granularity: 'function', unit: 'f', module: 'pkg.m', spec: 'Return one.' },
        { ...unstated, id: 'unstated' },
      ],
      ...['--id', record.id],
    );
    task.write({ 'repo/lib/pkg/m.py': 'work' });
    expect((await again('--where', `record.id != "${record.id}"`)).results).toMatchObject([
      { id: 'function', status: 'written' },
      { id: 'unstated', status: 'skipped', reason: expect.stringContaining('problem_statement') },
    ]);
    expect(dataset.read('out/tasks.jsonl')).toMatch(
      /^.*a__widget.*\n.*The function f in lib\/pkg\/m.py .*Return one\."}\n$/,
    );

    expect((await again('--id', record.id, '--no-sandbox')).results).toMatchObject([{ status: 'kept' }]);
    const { stdout } = await run(task, ['sh', '-c', 'cat lib/pkg/m.py ../.not-work; touch ~/a "$TMPDIR/b"']);
    expect(stdout).toMatch(/^work.*__pycache__/s);
    expect(task.sub('repo').git('status', '--porcelain', '--ignored')).toBe(' M lib/pkg/m.py');

    task.replace('run', '"seconds":120', '"seconds":0.2');
    expect(await run(task, ['sleep', '600'])).toMatchObject({
      exitCode: 124,
      stderr: expect.stringContaining('--timeout'),
    });
    task.replace('run', '"readable":[', '"readable":["/deleted/cache",');
    expect(await run(task, ['true'])).toMatchObject({
      exitCode: 125,
      stderr: expect.stringMatching(/deleted\/cache.*datasheet tasks/),
    });
  });

  test('a record without an environment still gets its task, and a repeated id is refused', async () => {
    const dataset = datasetOf([record]);
    const args = ['tasks', 'out', '--no-install', '--python', 'no-such-python', ...upstream.flags];
    const [result] = (await dataset.json(...args)).results;
    expect(result).toMatchObject({ status: 'written', reason: expect.stringContaining('no environment') });
    expect(await run(dataset.sub(`out/${result.folder}`), ['ls'])).toMatchObject({
      exitCode: 125,
      stderr: expect.stringContaining('no environment'),
    });
    expect(await dataset.append(record).failure(...args)).toMatchObject({ code: 'bad-input', line: 2 });
  });
});
