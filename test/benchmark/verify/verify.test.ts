import { symlinkSync } from 'node:fs';
import { execaSync } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { Folder } from '../../support/folder.ts';
import { SOON } from '../../support/processes.ts';
import { canRunTests, datasetOf, FLIPS, fixRecord, plainPython, testFile, verdictsOf } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

/** A project with one fix, and a record for each of the fix's tests. */
function fixture(bodies, more = {}) {
  const upstream = new Upstream();
  const fix = fixRecord(upstream, 'x', [], { 't.py': testFile(bodies) });
  const records = Object.keys(bodies).map((id) => ({
    ...fix,
    id,
    module: 'pkg.m',
    test_file: 't.py',
    fail_to_pass: [`t.py::test_${id}`],
    ...more[id],
  }));
  return { folder: datasetOf(records), upstream, records };
}

const patchOf = (path, before, after) =>
  `--- a/${path}\n+++ b/${path}\n@@ -1,2 +1,2 @@\n def f():\n-    return ${before}\n+    return ${after}\n`;
const newFile = (path, text) => {
  const lines = text.trimEnd().split('\n');
  return `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
};

describe.runIf(canRunTests)('verify', () => {
  let python: string;
  beforeAll(() => {
    const { command, site } = plainPython();
    python = command;
    site.write({
      'pluggy-9.1.dist-info/RECORD': 'pluggy/__init__.py,,\n',
      'Ini_Config-9.2.egg-info/top_level.txt': 'iniconfig\n',
      'unused-1.0.dist-info/RECORD': 'pluggy/unused.py,,\n',
    });
  });
  const flags = (upstream) => ['--python', python, ...upstream.flags];
  const verify = ({ folder, upstream }, ...args) => folder.json('verify', '--no-install', ...flags(upstream), ...args);

  test('gives each verdict with its reason, and records them with their denominator', async () => {
    const dataset = fixture(
      { flips: FLIPS, orphan: FLIPS, lazy: 'import not_installed_here', lost: FLIPS, moved: FLIPS, none: FLIPS },
      {
        orphan: { parent: 'a'.repeat(40) },
        lost: { commit: 'b'.repeat(40) },
        moved: { fail_to_pass: ['../t.py::test_moved'] },
        none: { fail_to_pass: [] },
      },
    );
    const report = await verify(dataset, '--record');
    expect(report.exit).toBe(1);
    expect(verdictsOf(report)).toEqual({
      flips: expect.stringMatching(/^PASS/),
      orphan: "FAIL the cited parent is not the commit's",
      lazy: expect.stringMatching(/^SKIP .*not_installed_here/),
      lost: 'SKIP the repository lacks the commit',
      moved: 'SKIP the fix has no ../t.py',
      none: 'SKIP the record names no test',
    });
    expect(report.results[0]).toEqual({
      id: 'flips',
      verdict: 'PASS',
      reason: expect.any(String),
      interpreter: expect.stringMatching(/^Python 3/),
      packagesDate: null,
      packages: { pluggy: '9.1', 'ini-config': '9.2' },
      undated: [],
    });
    expect(dataset.folder.read('DATASHEET.md')).toMatch(
      /tried again for every record.*\nFor 1 they failed .* 1 did not hold up; 4 could not be run/,
    );
  });

  test("applies a record's test patch, and then its patch, to its commit", async () => {
    const upstream = new Upstream();
    const { commit, repo } = fixRecord(upstream, 'x', [], {});
    const task = (instance_id, more) => ({
      instance_id,
      repo,
      base_commit: commit,
      patch: patchOf('lib/pkg/m.py', 1, 2),
      test_patch: newFile('tests/test_m.py', testFile({ two: 'assert f() == 2' })),
      FAIL_TO_PASS: JSON.stringify(['tests/test_m.py::test_two', 'test_two']),
      ...more,
    });
    const folder = datasetOf([
      task('good'),
      task('patch', { patch: patchOf('lib/pkg/m.py', 7, 2) }),
      task('tests', { test_patch: 'no patch' }),
    ]);
    expect(verdictsOf(await verify({ folder, upstream }))).toEqual({
      good: expect.stringMatching(/^PASS/),
      patch: expect.stringMatching(/^FAIL the patch does not apply: .*lib\/pkg\/m.py/),
      tests: expect.stringMatching(/^FAIL the test patch does not apply/),
    });
  });

  test('a test that never ends is stopped, and is a SKIP', async () => {
    expect(await verify(fixture({ slow: 'time.sleep(600)' }), '--timeout', '1')).toMatchObject({
      exit: 0,
      results: [{ verdict: 'SKIP', reason: expect.stringContaining('1 s') }],
    });
  });

  test("without uv, it says how to get it, and a failure on the machine's own Python is a SKIP", async () => {
    const { folder, upstream } = fixture({ always: 'pass' });
    const programs = new Folder();
    symlinkSync(execaSync('sh', ['-c', 'command -v bwrap']).stdout, programs.path('bwrap'));
    folder.env.PATH = programs.root;
    const { stdout, stderr } = await folder.ok('verify', ...flags(upstream));
    expect(stdout).toMatch(/^SKIP {2}always \(Python 3[\d.]+, the machine's own packages\): .*not fail on the parent/m);
    expect(stderr).toMatch(/cannot be built: uv is not installed.*pipx install uv/);
  });

  test('--record lets a project be removed while its tests run, and then stores nothing of it', async () => {
    const signals = new Folder();
    const waits = `open("${signals.path('started')}", "w")\n    while not os.path.exists("${signals.path('go')}"): time.sleep(0.02)`;
    const dataset = fixture({ waits: `${waits}\n    ${FLIPS}` });
    const { folder, records } = dataset;
    folder.append({ ...records[0], id: 'kept', repo: 'b/absent' });
    await folder.ok('build');
    const running = verify(dataset, '--record', '--no-sandbox');
    await expect.poll(() => signals.has('started'), SOON).toBe(true);
    await folder.ok('remove', 'a/x').finally(() => signals.write({ go: '' }));
    expect(verdictsOf(await running).waits).toMatch(/^PASS/);
    expect(folder.read('verdicts.jsonl')).toContain('"kept"');
    expect(folder.read('verdicts.jsonl')).not.toMatch(/a\/x|waits/);
  });
});

test('a run in which nothing was verified says so, and fails --strict', async () => {
  const { folder, upstream } = fixture({ flips: FLIPS });
  const args = ['verify', '--no-sandbox', '--no-install', '--python', './absent', ...upstream.flags];
  expect((await folder.ok(...args)).stdout).toMatch(/^SKIP .*pytest.*Nothing was verified/s);
  expect((await folder.run(...args, '--strict')).exit).toBe(1);
});

test('a sample follows its seed, and an id picks one record', async () => {
  const { folder } = fixture(Object.fromEntries([...'abcdefgh'].map((name) => [name, FLIPS])));
  const ids = async (...args) =>
    (await folder.json('verify', '--no-sandbox', '--mirror', '.', ...args)).results.map(({ id }) => id).join('');
  expect(await ids('--sample', '3', '--seed', '1')).toMatch(/^...$/);
  expect(await ids('--sample', '3', '--seed', '1')).toBe(await ids('--sample', '3', '--seed', '1'));
  expect(await ids('--sample', '3', '--seed', '2')).not.toBe(await ids('--sample', '3', '--seed', '1'));
  expect(await ids('--id', 'c')).toBe('c');
  await folder.failure('verify', '--offline', '--id', 'z');
});

test.runIf(process.platform === 'linux')('without a sandbox it refuses', async () => {
  const { folder } = fixture({ flips: FLIPS });
  folder.env.PATH = folder.root;
  expect((await folder.failure('verify', '--offline')).message).toMatch(/Install bubblewrap.*--no-sandbox/);
});
