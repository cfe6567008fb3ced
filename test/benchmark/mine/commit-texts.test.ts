import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { matchTickets } from '../../../src/benchmark/mine/tickets/match.ts';
import { ticketRecord } from '../../../src/benchmark/mine/tickets/record.ts';
import { History } from '../../../src/dataset/upstream/history.ts';
import { caveatsOf } from '../../support/caveats.ts';
import { dataset } from '../../support/folder.ts';
import { Upstream } from '../../support/upstream.ts';
import { candidatesOf } from './commits.ts';

test.each([
  ['ISO-8859-1', 'caf\xe9', 'café'],
  ['KOI8-R', '\xcd\xc9\xd2', 'мир'],
  ['EUC-JP', '\xc6\xfc\xcb\xdc', '日本'],
])('a commit in %s is decoded and cleaned, for `mine`, tickets and `audit`', async (encoding, bytes, word) => {
  const upstream = new Upstream();
  const cwd = upstream.path('a/x.git');
  upstream.git('init', '-q', '--bare', '--template=', cwd);
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commit = (name, message, text) =>
    `commit refs/heads/main\nauthor ${name} <a@example.com> 0 +0000\ncommitter T <t@example.com> 0 +0000\nencoding ${encoding}\n${data(message)}` +
    `M 100644 inline m.py\n${data(text)}M 100644 inline test_m.py\n${data(text)}`;
  const stream =
    commit(`Bo ${bytes}`, 'Start', 'A = 1') +
    commit('T', `X-1 Fix ${bytes} for Bo ${bytes} (reported by Ada Example)`, 'A = 2');
  execaSync('git', ['fast-import', '--quiet'], { cwd, input: Buffer.from(stream, 'latin1') });

  const history = new History(cwd);
  const [candidate] = await candidatesOf(history);
  const subject = `X-1 Fix ${word} for [redacted]`;
  expect(candidate).toMatchObject({ subject, message: subject });
  const [match] = await matchTickets(history, [{ id: 'X-1', title: `Bo ${word} lost a row (found by Ada Example)` }]);
  expect(ticketRecord({ project: 'a/x', match }).spec).toBe('[redacted] lost a row');

  const subjects = [subject, `X-1 Fix ${word} for Bo ${word} (reported by Ada Example)`, 'X-1 Fix it for [redacted]'];
  const folder = dataset(
    subjects.map((subject, id) => ({ id, repo: 'a/x', commit: candidate.commit.id, subject })),
    'roles: { subject: subject }\n',
  );
  await folder.ok('audit', ...upstream.flags);
  expect(caveatsOf(folder).map(({ mismatches }) => mismatches)).toEqual([undefined, undefined, ['subject']]);
});
