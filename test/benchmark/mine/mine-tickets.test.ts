import { once } from 'node:events';
import { appendFileSync, existsSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { run } from '../../../src/cli/run.ts';
import { cachedClonePath } from '../../../src/dataset/upstream/cached-clones.ts';
import { jsonLines, NO_TEXTS, record } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { licenseText, Upstream } from '../../support/upstream.ts';
import { addCommits, idsIn, MINE_TICKETS, recordsIn, ticketHistory, withTickets } from './projects.ts';

const OVER_HTTP = 'licenses: { texts: false, protocols: [http] }\n';
const idsOf = (project, numbers = [1, 2, 3]) => numbers.map((n) => `${project.replaceAll('/', '__')}-ticket-T-${n}`);

let upstream: Upstream;
beforeAll(() => {
  upstream = new Upstream();
  for (const repo of ['a/one', 'a/two']) addCommits(upstream, repo, ticketHistory(repo));
  addCommits(upstream, 'fork/one', ticketHistory('a/one'));
  addCommits(upstream, 'a/gpl', ticketHistory('a/gpl', licenseText('GPL-3.0-only')));
});
const mine = (folder, ...args) => folder.json(...MINE_TICKETS, ...upstream.flags, ...args);

test('a dry run writes nothing, and its funnel says what became of each project', async () => {
  const folder = withTickets({ 'datasheet.yaml': 'removed: [gone]\n' });
  const before = folder.contents();
  const args = ['a/one', 'a/missing', 'fork/one', 'a/gpl', 'gone/x', '--dry-run', '--since', '2024-01-03'];
  const { stdout } = await folder.ok(...MINE_TICKETS, ...upstream.flags, ...args);
  expect(stdout.split('\n')).toEqual([
    'a/one: 2 tickets, mentioned in 2 commits',
    '      2  would be kept',
    'a/missing: could not be read: the mirror has no such repository',
    'fork/one: 2 tickets, mentioned in 2 commits',
    '      2  already a record, here or from another copy of the code',
    expect.stringMatching(/^a\/gpl: not mined: .*GPL-3.0/),
    'gone/x: not mined: under `removed` in datasheet.yaml',
    expect.stringMatching(/^Files for each of 2 tickets/),
    expect.stringContaining('#'),
    'A real run would add 2 records.',
    '',
  ]);
  expect(folder.contents()).toEqual(before);
});

test.each(['2024-02-30', '2024-01', 'yesterday'])('`--since %s` is refused', async (day) => {
  expect((await withTickets().failure('mine', 'a/one', '--since', day, '--offline')).message).toContain('2026-08-19');
});

test('`--limit` stops, and the next run goes on after a line that has no line end', async () => {
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS, 'oracles.jsonl': JSON.stringify(record(1)) });
  const { all } = await folder.ok(...MINE_TICKETS, ...upstream.flags, 'a/one', '--limit', '2');
  expect(all).toContain('Stopped at `--limit 2`');
  expect(idsIn(folder)).toEqual(['r1', ...idsOf('a/one', [1, 2])]);

  const { exit, projects } = await mine(folder, 'a/one', 'a/missing', '--strict');
  expect(exit).toBe(1);
  expect(projects[0].outcomes.map(({ outcome }) => outcome)).toEqual(['duplicate', 'duplicate', 'kept']);
  expect(idsIn(folder)).toEqual(['r1', ...idsOf('a/one')]);
  expect(idsIn(folder, 'caveats.jsonl').sort()).toEqual(idsOf('a/one'));
});

test('a withheld record is not added again, from its project or from a fork', async () => {
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS });
  await mine(folder, 'a/one', 'a/two');
  await folder.ok('withhold', '--project', 'a/one', ...upstream.flags);
  expect((await mine(folder, 'fork/one', 'a/one')).exit).toBe(0);
  expect(idsIn(folder)).toEqual(idsOf('a/two'));
});

test('a slow project holds back no earlier record, and edits made meanwhile stand', async () => {
  const server = await serveGit(upstream.root);
  const folder = withTickets({ 'datasheet.yaml': OVER_HTTP });
  const [answer] = server.http.listeners('request');
  const gate = new EventTarget();
  const isReleased = once(gate, 'open');
  server.http.removeAllListeners('request').on('request', async (request, response) => {
    if (!request.url.includes('/a/one')) await isReleased;
    answer(request, response);
  });
  const urls = ['a/one', 'a/gpl', 'a/two'].map((repo) => `${server.url}/${repo}.git`);
  const mining = folder.json(...MINE_TICKETS, ...urls);
  try {
    await vi.waitFor(() => expect(idsIn(folder)).toHaveLength(3), { timeout: 60_000 });
    await folder.ok('remove', '127.0.0.1/a/two');
    appendFileSync(folder.path('oracles.jsonl'), jsonLines([record(1)]));
  } finally {
    gate.dispatchEvent(new Event('open'));
  }
  const { exit, projects } = await mining;
  expect([exit, ...projects.map(({ status }) => status)]).toEqual([0, 'mined', 'refused', 'mined']);
  expect(existsSync(cachedClonePath(urls[0]))).toBe(true);
  expect(idsIn(folder)).toEqual([...idsOf('127.0.0.1/a/one'), 'r1']);
  expect(existsSync(cachedClonePath(urls[1]))).toBe(false);
});

test('a held-out project is named in no output and no public file', async () => {
  const names = ['amber', 'birch', 'cedar', 'dune'].map((name) => `${name}-org/${name}`);
  for (const repo of names) addCommits(upstream, repo, ticketHistory(repo));
  const folder = withTickets({
    'datasheet.yaml': 'mine: { projects: projects.txt, heldOut: 0.3 }\npromises: { heldOut: private.jsonl }\n',
    'projects.txt': names.join('\n'),
    '.mining/salt.json': JSON.stringify({ format: 1, salt: '1'.repeat(64) }),
  });
  let shown = '';
  const terminal = {
    isTTY: true,
    write(text) {
      shown += text;
    },
  };
  const context = { cwd: folder.root, env: {}, stdout: terminal, stderr: terminal };
  expect(await run([...MINE_TICKETS, ...upstream.flags], context)).toBe(0);

  const projectsIn = (file) => [...new Set(recordsIn(folder, file).map(({ repo }) => repo))];
  const heldOut = projectsIn('private.jsonl');
  expect([...heldOut, ...projectsIn('oracles.jsonl')].sort()).toEqual(names);
  expect(shown).toContain(`, and ${3 * heldOut.length} to the held-out file.`);

  upstream.delete(`${heldOut[0]}.git`);
  const again = await mine(folder);
  expect(again.heldOut).toMatchObject({ projects: heldOut.length, failed: 1 });
  const tracked = folder.commit().git('ls-files').split('\n');
  const everything = JSON.stringify([shown, again, folder.list(), tracked.map((file) => folder.read(file))]);
  for (const repo of heldOut) expect(everything).not.toContain(repo.split('/')[1]);
  expect(tracked.filter((file) => /^(\.mining|private|projects)/.test(file))).toEqual([]);
});
