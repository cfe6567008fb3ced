import { expect, test } from 'vitest';
import { isSubjectOf } from '../../../src/benchmark/audit/mismatches.ts';
import { nameRedactor } from '../../../src/dataset/upstream/author-names.ts';
import { cleanDocumentation, cleanMessage, cleanSubject } from '../../../src/dataset/upstream/message.ts';

const AUTHORS = [
  'Bo Q. Sample',
  'Placeholder, Zoë',
  "Cy O'Example <cy@example.com>",
  'Max',
  'helper bot[bot]',
  'Test User',
  'GitHub Action',
  'Ship Bot',
  'Will Sample',
];
const names = nameRedactor(AUTHORS);
const history = (authors) => ({ nameRedactor: async () => nameRedactor(authors) });

test.each([
  ['Fix it\n\nWhy.\n\nSigned-off-by: Ada L <ada@example.com>\nChange-Id: I12\nFixes: #12', 'Fix it\n\nWhy.'],
  ['Fix it\r\n\r\nReviewed-by: Ada\r\n  Example\r\n', 'Fix it'],
  [
    'Fix it\n\n* One\n\nCo-authored-by: Ada <a@b.org>\n\n* Two\n\n---------\n\nCo-authored-by: Bo',
    'Fix it\n\n* One\n\n* Two',
  ],
  ['Fix it\n\nThanks to Ada B. Example <ada@laptop> for the\nreport. It was slow.', 'Fix it\n\nIt was slow.'],
  ['Fix it (thanks @ada)\n\nPatch by Ada Example\nIt was slow.', 'Fix it\n\nIt was slow.'],
  ['Fix it\n\nTaken from #2 by Ada Example (@ada).', 'Fix it\n\nTaken from #2 by [redacted].'],
  ['Fix it\n\nMail to ada@example.org bounced.', 'Fix it\n\nMail to [redacted] bounced.'],
  ['Fix it\n\nThe loop that Bo\nSample wrote never ends.', 'Fix it\n\nThe loop that [redacted] wrote never ends.'],
  [
    'Fix it\n\nA crash was\nreported by Bo\nSample, on Linux.',
    'Fix it\n\nA crash was\nreported by [redacted], on Linux.',
  ],
  ['Fix it\n\nIt took a patch from Ada\nExample, on Linux.', 'Fix it\n\nIt took a patch from [redacted], on Linux.'],
  ['Fix it\n\nReported by Dr. Ada Example.\n\nPatch courtesy of Di Example.', 'Fix it'],
  ['Fix it\n\nIt was slow. By Ada Example.', 'Fix it\n\nIt was slow.'],
])('names and addresses leave %j', (message, spec) => expect(cleanMessage(message, names)).toBe(spec));

test.each([
  'authors: sort by name',
  'group-by: keep the nulls',
  'Fix it\n\nNote: it works thanks to the cache.\n\nBug: the last row was lost',
  'Fix it\n\nThe error raised by Python hid the @property.',
  'Max was off by one (thanks to rounding), in bo_samples and the helper bot',
  'Fix errors reported by Pylint',
  'Fix a crash when a file is written by Microsoft Excel',
  'Create a test user for the GitHub Action, as Test User and Ship Bot do',
  'The reader will sample ten rows, by Monte Carlo simulation',
  '[Bug Fix] Link to [Read Me](a.md) [Breaking Change]',
])('%j is kept whole', (message) => expect(cleanMessage(message, names)).toBe(message));

test.each([
  ['Fix the\nparser\n\nWhy.', 'Fix the parser'],
  ['Fix it\nSigned-off-by: Ada <ada@example.com>', 'Fix it'],
  ['Accept ada@example.org.', 'Accept [redacted].'],
  ['Fix the count (reported by Ada Example)', 'Fix the count'],
  ['Fix the count [Reported-by: Ada van Example] (#12)', 'Fix the count (#12)'],
  ['Fix the count (#12, thanks to Ada Example and Di Example)', 'Fix the count (#12)'],
  ['Fix the count - h/t Ada', 'Fix the count'],
  ['Fix the count. Thanks, Ada!', 'Fix the count.'],
  ['Fix the count (by Ada Example)', 'Fix the count'],
  ['Fix the count - by Ada Example', 'Fix the count'],
  ['Fix the count, by Ada Example (#12)', 'Fix the count (#12)'],
  ['[Ada Example] Fix the count, credit: Di Example', 'Fix the count'],
  ['[Bo Sample] Fix the count Reported-by: Ada Example', 'Fix the count Reported-by: [redacted]'],
  ['Fix the count (bug report by Ada Example)', 'Fix the count'],
  ['Fix the count (reported by ada example)', 'Fix the count'],
  ['Fix the count [Ada Example]', 'Fix the count'],
  ['Fix the count reported by @ada', 'Fix the count reported by [redacted]'],
  ['Fix the count thanks to Ada Example', 'Fix the count thanks to [redacted]'],
  ['Fix the count (thanks ada99)', 'Fix the count'],
  ['Apply patch from Ada Example to fix the count', 'Apply patch from [redacted] to fix the count'],
  ['Patch by Ada Example: fix the count', 'Patch by [redacted]: fix the count'],
  ["Fix Bo Sample's count, as ZOE PLACEHOLDER asked", "Fix [redacted]'s count, as [redacted] asked"],
  ['Fix the count for Cy O’Example, suggested by bo q. sample', 'Fix the count for [redacted]'],
])('audit accepts the cleaned subject of %j', async (message, subject) => {
  expect(cleanSubject(message, names)).toBe(subject);
  expect(await isSubjectOf(subject, { message }, history(AUTHORS))).toBe(true);
});

test('audit accepts a subject that kept its names, or was cleaned when the project had fewer authors', async () => {
  const message = 'Fix what Bo Sample and Di Example found (reported by Ada Example)';
  const later = history([...AUTHORS, 'Di Example']);
  expect(await isSubjectOf(message, { message }, later)).toBe(true);
  expect(await isSubjectOf(cleanSubject(message, names), { message }, later)).toBe(true);
  expect(await isSubjectOf('Fix what [redacted] found', { message }, later)).toBe(false);
  expect(await isSubjectOf(message.replace('Ada', 'Eve'), { message }, later)).toBe(false);
});

test('a docstring loses its people, and keeps the names of things', () => {
  const text = 'Counts the rows found by Parser, as Bo Sample does.\n\n    Contributed by Ada Example.';
  expect(cleanDocumentation(text, names).trim()).toBe('Counts the rows found by Parser, as [redacted] does.');
});

test.each([
  'Parse a file written by Microsoft Excel.',
  'Create a test user for the GitHub Action. Thanks to Unicode, it is short.',
])('the docstring %j is kept whole', (text) => expect(cleanDocumentation(text, names)).toBe(text));
