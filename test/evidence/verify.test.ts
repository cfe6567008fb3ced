import { execaSync } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { Folder, NO_TEXTS } from '../support/folder.ts';
import { serveGit } from '../support/git-server.ts';
import { Upstream } from '../support/upstream.ts';

const works = (command, ...args) => !execaSync(command, args, { reject: false }).failed;
const isEquipped =
  works('python3', '-m', 'pytest', '--version') && works('bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true');

/** A project whose fix makes `f` return 1, with one record for each of some tests. */
function fixture(tests, more = {}) {
  const upstream = new Upstream();
  const file = `import os, socket, time, pytest\nfrom pkg.m import f\n${Object.entries(tests)
    .map(([name, body]) => `def test_${name}():\n    ${body}\n`)
    .join('')}`;
  const tree = (value) => ({ 'lib/pkg/__init__.py': '', 'lib/pkg/m.py': `def f():\n    return ${value}\n` });
  const [parent, fix] = upstream.project('a/x', tree(0), {
    ...tree(1),
    't.py': file,
    'needs.py': 'import not_installed_here\n',
  });
  const records = Object.keys(tests).map((id) => ({
    ...fix,
    id,
    parent: parent.commit,
    module: 'pkg.m',
    test_file: 't.py',
    fail_to_pass: [`t.py::test_${id}`],
    ...more[id],
  }));
  const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': NO_TEXTS });
  return { folder, verify: (...args) => folder.json('verify', '--python', 'python3', ...upstream.flags, ...args) };
}
const FLIPS = 'assert f() == 1';

describe.runIf(isEquipped)('verify', () => {
  test('gives each verdict with its reason, and records them with their denominator', async () => {
    const { folder, verify } = fixture(
      {
        flips: FLIPS,
        always: 'pass',
        never: 'assert f() == 2',
        orphan: FLIPS,
        lazy: 'import not_installed_here',
        needy: FLIPS,
        skips: 'pytest.skip("no")',
      },
      { orphan: { parent: 'a'.repeat(40) }, needy: { test_file: 'needs.py', fail_to_pass: ['needs.py::test_a'] } },
    );
    const { exit, results } = await verify('--record');
    expect(exit).toBe(1);
    expect(results.map(({ id, verdict, reason }) => `${id} ${verdict} ${reason}`)).toEqual(
      [
        /flips PASS/,
        /always FAIL.*not fail on the parent/,
        /never FAIL.*fails on the fix/,
        /orphan FAIL.*parent/,
        /lazy SKIP.*not_installed_here/,
        /needy SKIP.*not_installed_here/,
        /skips SKIP/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(results[0]).toEqual({
      id: 'flips',
      verdict: 'PASS',
      reason: expect.any(String),
      interpreter: expect.stringMatching(/^Python 3/),
    });
    expect(folder.read('DATASHEET.md')).toMatch(
      /tests of 7 of the 7 records.*\nFor 1 they failed .* 3 did not hold up; 3 could not be run/,
    );
  });

  test('a test has no secret, no network, no file of the user’s, and no writes outside its folder', async () => {
    const outside = new Folder({ secret: 'x' });
    const server = await serveGit(outside.root);
    vi.stubEnv('SOME_TOKEN', 'x');
    const checks = [
      "assert 'SOME_TOKEN' not in os.environ",
      `assert socket.socket().connect_ex(('127.0.0.1', ${new URL(server.url).port})) != 0`,
      `assert not os.path.exists('${outside.path('secret')}')`,
      `os.system('touch ${outside.path('written')}')`,
      FLIPS,
    ];
    const { verify } = fixture({ boxed: checks.join('; ') });
    expect([(await verify()).results[0].verdict, outside.list()]).toEqual(['PASS', ['secret']]);
    expect((await verify('--no-sandbox')).results[0]).toMatchObject({
      verdict: 'FAIL',
      reason: expect.stringContaining('assert 0 != 0'),
    });
  });

  test('a test that never ends is stopped, and is a SKIP', async () => {
    expect(await fixture({ slow: 'time.sleep(600)' }).verify('--timeout', '1')).toMatchObject({
      exit: 0,
      results: [{ verdict: 'SKIP', reason: expect.stringContaining('1 s') }],
    });
  });
});

test('a sample follows its seed, and an id picks one record', async () => {
  const tests = Object.fromEntries([...'abcdefgh'].map((name) => [name, FLIPS]));
  const { folder } = fixture(tests);
  const ids = async (...args) =>
    (await folder.json('verify', '--no-sandbox', '--mirror', '.', ...args)).results.map(({ id }) => id).join('');
  expect(await ids('--sample', '3', '--seed', '1')).toMatch(/^...$/);
  expect(await ids('--sample', '3', '--seed', '1')).toBe(await ids('--sample', '3', '--seed', '1'));
  expect(await ids('--sample', '3', '--seed', '2')).not.toBe(await ids('--sample', '3', '--seed', '1'));
  expect(await ids('--id', 'c')).toBe('c');
  await folder.failure('verify', '--id', 'z');
});

test('without a sandbox it refuses', async () => {
  const { folder } = fixture({ flips: FLIPS });
  vi.stubEnv('PATH', folder.root);
  expect((await folder.failure('verify', '--offline')).message).toContain('--no-sandbox');
});
