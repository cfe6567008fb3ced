import { once } from 'node:events';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { shareLimit } from '../../../src/benchmark/mine/share-limit.ts';
import { BIN, NO_TEXTS } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { Upstream } from '../../support/upstream.ts';
import { addCommits, idsIn, MINE_TICKETS, recordsIn, ticketHistory, withTickets } from './projects.ts';

let upstream: Upstream;
beforeAll(() => {
  upstream = new Upstream();
  for (const repo of ['a/one', 'a/two', 'a/secret']) addCommits(upstream, repo, ticketHistory(repo));
  const [start, fix] = ticketHistory('a/old');
  addCommits(upstream, 'a/old', [start, { ...fix, authorDay: -400 }]);
});

test.each([
  [[9, 0, 9], 9, [5, 0, 4]],
  [[9, 9, 9, 1], 9, [3, 3, 2, 1]],
  [[0, 9, 9, 9], 2, [0, 1, 1, 0]],
  [[2, 1], 1e9, [2, 1]],
])('projects that have %j share %d as %j', async (sizes, limit, expected) => {
  const projects = sizes.map((size) => ({ size, got: 0 }));
  await shareLimit(projects, limit, async (project, share) => {
    const taken = Math.min(share, project.size - project.got);
    project.got += taken;
    return { taken, hasEnded: taken < share };
  });
  expect(projects.map(({ got }) => got)).toEqual(expected);
});

test('a share that one project cannot use goes to the others, and each funnel prints once', async () => {
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS });
  const { stdout } = await folder.ok(...MINE_TICKETS, ...upstream.flags, 'a/one', 'a/two', 'a/old', '--limit', '6');
  expect(recordsIn(folder).map(({ repo }) => repo.slice(2))).toEqual(['one', 'one', 'two', 'two', 'old', 'one']);
  expect(stdout.match(/^(a\/\w+| {2}.*(kept|reached|already.*))/gm).map((line) => line.trim())).toEqual([
    ...['a/old', '1  kept', 'a/one', '3  kept', 'a/two', '2  kept', '1  not reached'],
  ]);
  expect(folder.read('DATASHEET.md')).toMatch(/Records in one run +\| At most 6, .*\| +6 \|/);
});

test('a record has its author date, which the audit checks', async () => {
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS });
  await folder.ok(...MINE_TICKETS, ...upstream.flags, 'a/old');
  const [record] = recordsIn(folder);
  expect(record.authored_at).toBe('2022-11-27T02:00:00+02:00');
  expect(recordsIn(folder, 'caveats.jsonl')[0].mismatches).toBeUndefined();
  await folder
    .write({ 'oracles.jsonl': [{ ...record, authored_at: record.committed_at }] })
    .run('audit', ...upstream.flags);
  expect(recordsIn(folder, 'caveats.jsonl')[0].mismatches).toEqual(['authored']);
});

test.each(['SIGINT', 'SIGTERM'])('a funnel prints as its project ends, and the rest after %s', async (signal) => {
  const served = await serveGit(upstream.root);
  const silent = createServer(() => {}).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => silent.close().closeAllConnections());
  const folder = withTickets({
    'datasheet.yaml': 'licenses: { texts: false, protocols: [http] }\npromises: { heldOut: private.jsonl }\n',
    'private.jsonl': [{ id: 'x', repo: '127.0.0.1/a/secret' }],
  });
  const urls = [
    `${served.url}/a/secret.git`,
    `${served.url}/a/one.git`,
    `http://127.0.0.1:${silent.address().port}/a/slow`,
  ];
  const child = execa('node', [BIN, ...MINE_TICKETS, ...urls, '--json'], {
    cwd: folder.root,
    env: folder.env,
    reject: false,
  });
  child.stderr.on('data', (text) => String(text).includes('a/one: 3 tickets') && child.kill(signal));
  const { stdout, stderr, signal: ended } = await child;
  expect(ended).toBe(signal);
  expect(stderr).toMatch(
    /a\/one: .*\n +3 {2}kept\n1 held-out project: .*\n +3 {2}kept\nInterrupted after adding 6 records/,
  );
  expect(JSON.parse(stdout)).toMatchObject({ interrupted: true, projects: [{ counts: { kept: 3 } }] });
  expect(stdout + stderr).not.toContain('secret');
  expect(idsIn(folder)).toHaveLength(3);
});
