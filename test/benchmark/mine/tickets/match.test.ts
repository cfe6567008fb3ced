import { expect, test } from 'vitest';
import { labelSizes } from '../../../../src/benchmark/mine/tickets/label-sizes.ts';
import { matchTickets } from '../../../../src/benchmark/mine/tickets/match.ts';
import { mentionFinder } from '../../../../src/benchmark/mine/tickets/mentions.ts';
import { ticketRecord } from '../../../../src/benchmark/mine/tickets/record.ts';
import { History } from '../../../../src/dataset/upstream/history.ts';
import { commitGraph } from '../../../support/commit-graph.ts';

const tickets = (...ids) => ids.map((id) => ({ id, title: `Title of ${id}` }));

test.each([
  [
    'CLI-12',
    [
      'CLI-12',
      '[CLI-12] x',
      'Fix CLI-12.',
      'cli-12: x',
      'fix_CLI-12',
      'ada-CLI-12-fix',
      '/browse/CLI-12',
      '修复CLI-12问题',
    ],
    ['CLI-123', 'XCLI-12', 'CLI-12a', 'MY_CLI-12', 'CLI-12.1', 'commons-cli-12', 'CLI-1', '#12'],
  ],
  [
    '12',
    [
      '#12',
      '(#12)',
      'gh-12',
      'Issue 12',
      'Bug: 12',
      'issue#12',
      'fixes#12',
      '#11/#12',
      'A/x#12',
      'https://github.com/a/x/issues/12',
    ],
    [
      '12',
      '#123',
      '#12a',
      'debug 12',
      'other/repo#12',
      'other/bug#12',
      'repo#12',
      '&#12;',
      'https://github.com/b/x/issues/12',
      '[#12](https://github.com/b/y/pull/12)',
      '<a href="x">#12</a>',
      '# This is the commit message #12:',
      'bug 12.1',
    ],
  ],
])('what mentions %s', (id, mentions, others) => {
  const find = mentionFinder(tickets(id), 'a/x');
  expect([...mentions, ...others].filter((message) => find(message).size > 0)).toEqual(mentions);
});

const { gitDir, ids } = commitGraph(
  {
    root: { files: { old: 'a file that moves\n' } },
    one: { message: 'Start\n\nFor T-1 and T-2', files: { a: '1' } },
    named: { message: 'T-3 on its branch', files: { b: '1' } },
    beside: { files: { unrelated: '1' } },
    covering: { message: "Merge branch 'T-3'", parents: ['one', 'beside'], files: { b: '1', unrelated: '1' } },
    unnamed: { parents: ['one'], files: { c: '1' } },
    update: {
      message: "Merge branch 'main' into T-4",
      parents: ['unnamed', 'covering'],
      files: { b: '1', unrelated: '1' },
    },
    only: { message: 'Merge pull request #7 from ada/T-4', parents: ['covering', 'update'], files: { c: '1' } },
    again: { message: 'T-1 again', files: { a: '2', old: null, new: 'a file that moves\n' } },
    skewed: { message: 'T-4, with a slow clock', day: -9, files: { d: '1' } },
    empty: { message: 'T-5' },
    unmerged: { message: 'T-6', files: { e: '1' } },
  },
  'empty',
);
const ALL = tickets('T-6', 'T-5', 'T-4', 'T-3', 'T-2', 'T-1');

test('a ticket has the commits that mention it, and a merge only where nothing that it brought in does', async () => {
  const matches = await matchTickets(new History(gitDir), ALL);
  expect(matches.map(({ ticket, commits, paths }) => [ticket.id, commits.map(({ id }) => id), paths])).toEqual([
    ['T-2', [ids.one], ['a']],
    ['T-3', [ids.named], ['b']],
    ['T-1', [ids.one, ids.again], ['a', 'new']],
    ['T-4', [ids.only, ids.skewed], ['c', 'd']],
  ]);
});

test('`since` keeps a ticket whole, and its record keeps its id and fingerprint as it grows', async () => {
  const [match, ...others] = await matchTickets(new History(gitDir), ALL, '2024-01-09');
  expect(others).toEqual([]);
  const source = { project: 'a/x', url: 'https://git.example.com/a/x', license: 'MIT', licenseFile: 'LICENSE' };
  const record = ticketRecord({ ...source, match });
  expect(record).toMatchObject({
    id: 'a__x-ticket-T-1',
    ticket: 'T-1',
    spec: 'Title of T-1',
    commit: ids.again,
    committed_at: '2024-01-09T00:00:00+00:00',
    commits: [ids.one, ids.again],
  });
  const early = { ...match, commits: match.commits.slice(0, 1) };
  expect(ticketRecord({ ...source, project: 'fork/x', match: early }).fingerprint).toBe(record.fingerprint);
  expect(ticketRecord({ ...source, match: { ...early, ticket: ALL[4] } }).fingerprint).not.toBe(record.fingerprint);
});

test('the spread of label sizes', () => {
  const { lines, json } = labelSizes([12, 1, 1, 1, 1, 1, 1, 3, 4, 5]);
  expect(lines).toEqual([
    'Files for each of 10 tickets: least 1, median 1, 90th percentile 5, most 12.',
    `      1  6  ${'#'.repeat(30)}`,
    '      2  0',
    `    3-5  3  ${'#'.repeat(15)}`,
    '   6-10  0',
    '  11-20  1  #####',
  ]);
  expect(json).toMatchObject({ tickets: 10, min: 1, median: 1, p90: 5, max: 12 });
  expect(labelSizes([]).json).toMatchObject({ tickets: 0, median: null, histogram: [] });
});
