// The Action's script, and the advice of `check`, in the checkouts that actions/checkout makes. Needs git-lfs.

import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../support/folder.ts';

const ERRATA = '- text: A known limit.\n';

/**
 * Makes a repository whose dataset is in data/. `commits.base` has two records. `commits.good` and `commits.bad` are
 * each two commits further on, and `bad` has lost a record. No branch leads to `commits.dropped`, as after a force-push.
 */
async function makeOrigin({ lfs = false } = {}) {
  const top = new Folder({ 'other/notes.txt': 'Outside the dataset.\n' });
  top.git('init', '-q');
  if (lfs) {
    top.git('lfs', 'install', '--local');
    top.git('lfs', 'track', '*.jsonl');
  }
  top.git('config', 'uploadpack.allowFilter', 'true');
  const commit = async (ids, errata = ERRATA) => {
    // The outputs are built outside the repository, where `appendOnly` cannot refuse them.
    const built = dataset(
      ids.map((id) => record(id)),
      'promises: { appendOnly: true }\n',
      { 'errata.yaml': errata },
    );
    await built.ok('build');
    top.sub('data', built.contents());
    return top.commit().git('rev-parse', 'HEAD');
  };
  const base = await commit([1, 2]);
  const branch = async (name, ...versions) => {
    top.git('switch', '-qc', name, base);
    for (const ids of versions) await commit(ids, `${ERRATA}- text: Another, in ${name}.\n`);
    return top.git('rev-parse', 'HEAD');
  };
  const dropped = await branch('dropped', [1, 2, 9]);
  const good = await branch('good', [1, 2, 3], [1, 2, 3, 4]);
  const bad = await branch('bad', [2, 3], [2, 3, 4]);
  top.git('branch', '-qD', 'dropped');
  return { top, commits: { base, dropped, good, bad } };
}

/** Runs the git commands of actions/checkout (src/git-source-provider.ts) for a push to `branch`, with these inputs. */
function checkOut({ top, commits }, branch, { depth = 1, filter, sparse, cone = true, lfs } = {}) {
  const clone = new Folder();
  const ref = `refs/remotes/origin/${branch}`;
  clone.git('init', '-q');
  clone.git('remote', 'add', 'origin', `file://${top.root}`);
  if (lfs) clone.git('lfs', 'install', '--local');
  clone.git(
    ...['-c', 'protocol.version=2', 'fetch', '--no-tags', '--prune', '--no-recurse-submodules'],
    ...(filter || sparse ? [`--filter=${filter ?? 'blob:none'}`] : []),
    ...(depth > 0
      ? [`--depth=${depth}`, 'origin', `+${commits[branch]}:${ref}`]
      : ['origin', '+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*']),
  );
  if (lfs && !sparse) clone.git('lfs', 'fetch', 'origin', ref);
  if (sparse && cone) clone.git('sparse-checkout', 'set', sparse);
  else if (sparse)
    clone.write({ '.git/info/sparse-checkout': `\n${sparse}\n` }).git('config', 'core.sparseCheckout', 'true');
  clone.git('checkout', '--force', '-B', branch, ref);
  return clone;
}

async function runAction(clone, base, env = {}) {
  const runner = new Folder({ output: '' });
  const { exitCode, all } = await execa('bash', [`${process.cwd()}/scripts/action.sh`], {
    cwd: clone.path('data'),
    env: {
      GITHUB_ACTIONS: 'true',
      GITHUB_EVENT_NAME: 'push',
      GITHUB_ACTION_PATH: process.cwd(),
      GITHUB_WORKSPACE: clone.root,
      GITHUB_OUTPUT: runner.path('output'),
      GITHUB_STEP_SUMMARY: runner.path('summary'),
      RUNNER_TEMP: runner.root,
      DATASHEET_BASE: base,
      DATASHEET_STRICT: 'true',
      ...env,
    },
    reject: false,
    all: true,
  });
  return { exitCode, all, patch: /^patch=(.*)/.exec(runner.read('output'))?.[1] };
}

const passed = { exitCode: 0, all: expect.stringContaining('Up to date') };
const origins = {};
beforeAll(async () => {
  origins.plain = await makeOrigin();
  origins.lfs = await makeOrigin({ lfs: true });
});
const originFor = ({ lfs }) => (lfs ? origins.lfs : origins.plain);

describe.concurrent('the Action', () => {
  test.each([
    {},
    { filter: 'blob:none', depth: 0 },
    { filter: 'tree:0' },
    { sparse: 'data' },
    { sparse: '/data/', cone: false },
    { lfs: true },
    { lfs: true, sparse: 'data' },
  ])('passes a valid push with %j', async (inputs) => {
    const origin = originFor(inputs);
    expect(await runAction(checkOut(origin, 'good', inputs), origin.commits.base)).toMatchObject(passed);
  });

  test.each([
    ['base', { sparse: 'data', lfs: true }],
    ['dropped', { filter: 'blob:none' }],
  ])('finds a record lost since the commit %s with %j', async (base, inputs) => {
    const origin = originFor(inputs);
    expect(await runAction(checkOut(origin, 'bad', inputs), origin.commits[base])).toMatchObject({
      exitCode: 1,
      all: expect.stringMatching(/"r1" .* has vanished/),
    });
  });

  test('passes a valid force-push, and says what it compared with', async () => {
    const { commits } = origins.plain;
    const result = await runAction(checkOut(origins.plain, 'good'), commits.dropped);
    expect(result).toMatchObject(passed);
    expect(result.all).toMatch(new RegExp(`::warning::.*force-push.*${commits.base.slice(0, 7)}`));
  });

  test.each(['0'.repeat(40), 'main'])('passes with the base %s', async (base) => {
    expect(await runAction(checkOut(origins.plain, 'good', { sparse: 'data' }), base)).toMatchObject(passed);
  });

  test('leaves a patch of the outputs alone in a sparse checkout', async () => {
    const clone = checkOut(origins.plain, 'good', { sparse: 'data' });
    clone.sub('data').append(record(5));
    const { exitCode, patch } = await runAction(clone.commit(), origins.plain.commits.base);
    expect(exitCode).toBe(1);
    expect(clone.git('apply', '--numstat', patch).match(/\S+$/gm)).toEqual([
      'data/ATTRIBUTION.md',
      'data/DATASHEET.md',
      'data/datasheet.lock.json',
    ]);
  });
});

test.each([
  [{}, undefined],
  [{}, 'main'],
  [{ depth: 0 }, 'dropped'],
  [{ depth: 0, sparse: 'data' }, 'base'],
  [{ depth: 0, filter: 'tree:0' }, 'base'],
  [{ depth: 0, lfs: true }, 'base'],
])('without the Action, with %j and the base %s, the command in the message mends the clone', async (inputs, base) => {
  const origin = originFor(inputs);
  const folder = Object.assign(checkOut(origin, 'good', inputs).sub('data'), { env: { CI: 'true' } });
  const flags = base ? ['--base', origin.commits[base] ?? base] : [];
  const [, command] = /Run `(git (?:lfs )?fetch [^`]*)`/.exec((await folder.failure('check', ...flags)).message);
  await execa('sh', ['-c', command], { cwd: folder.root });
  expect(await folder.json('check', ...flags)).toMatchObject({ exit: 0, codes: [] });
});
