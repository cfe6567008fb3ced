import { beforeAll, expect, test } from 'vitest';
import { serveGit } from '../../support/git-server.ts';
import { Upstream } from '../../support/upstream.ts';
import { addCommits, idsIn, MINE_TICKETS, ticketHistory, withTickets } from './projects.ts';

let upstream: Upstream;
beforeAll(() => {
  upstream = new Upstream();
  addCommits(upstream, 'a/walnut', ticketHistory('a/walnut'));
});

test.each([
  ['DATASHEET.md', '# Written by hand\n', 'in-the-way'],
  ['licenses/notes.txt', 'Mine', 'in-the-way'],
  ['oracles.jsonl', [{ question: 'Why?' }], 'bad-input'],
  ['datasheet.yaml', 'roles: { id: instance_id }\n', 'bad-config'],
])('an unsuitable %s is reported before any project is opened', async (file, content, code) => {
  const folder = withTickets({ [file]: content });
  const before = folder.contents();
  const failure = await folder.failure(...MINE_TICKETS, 'a/missing', ...upstream.flags);
  expect(failure).toMatchObject({ code, file: file.split('/')[0] });
  expect(folder.contents()).toEqual(before);
});

test('if the audit fails, the funnel is still shown, and the next run finishes the work', async () => {
  const server = await serveGit(upstream.root);
  const folder = withTickets({ 'datasheet.yaml': 'licenses: { texts: false, protocols: [http] }\n' });
  const args = [...MINE_TICKETS, `${server.url}/a/walnut.git`];
  server.fault = () => (folder.has('oracles.jsonl') ? 500 : undefined);
  const { exit, all } = await folder.run(...args);
  expect(exit).toBe(2);
  expect(all).toContain('Added 3 records to oracles.jsonl.');

  await folder.ok(...args, '--offline');
  expect(idsIn(folder, 'caveats.jsonl').sort()).toEqual(idsIn(folder));
});

test("a server's message that names a held-out project is not shown", async () => {
  const server = await serveGit(upstream.root);
  const folder = withTickets({
    'datasheet.yaml': 'licenses: { protocols: [http] }\npromises: { heldOut: private.jsonl }\n',
    'private.jsonl': [{ id: 'old', repo: '127.0.0.1/a/walnut' }],
  });
  server.fault = () => (server.requests.length === 1 ? { err: 'too many fetches of a/walnut' } : undefined);
  const { all } = await folder.ok(...MINE_TICKETS, `${server.url}/a/walnut.git`, '--dry-run');
  expect(all).toContain('A notice is hidden');
  expect(all).not.toContain('walnut');
});

test('finding nothing for an empty corpus is no error, unless it had records at the last build', async () => {
  const folder = withTickets({ 'oracles.jsonl': '' });
  const findsNothing = [...MINE_TICKETS, 'a/walnut', '--since', '2030-01-01', ...upstream.flags];
  expect((await folder.ok(...findsNothing)).all).toContain('No new record was found.');

  await folder.ok(...MINE_TICKETS, 'a/walnut', ...upstream.flags);
  folder.write({ 'oracles.jsonl': '' });
  expect(await folder.run(...findsNothing)).toMatchObject({ exit: 2, all: expect.stringContaining('failed export') });
});
