import { expect, test } from 'vitest';
import { dataset, Folder, record } from '../../support/folder.ts';

const records = Array.from({ length: 120 }, (_, n) =>
  record(n, { repo: `o/p${n % 11}`, committed_at: n < 45 ? '2019-05-06' : '2024-03-14' }),
);
const README = `\uFEFF---
size: 120
---
Bugs   [![120 bugs](https://img.example.org/badge/bugs-120-blue)](x)
====

*  It has **120** real bugs, from 11 projects, on Java 11. Port 120 is {{not}} used.

120 records are [here](data).
Committed in 2024: 75 records.

<p align="center">All 120 records</p>
`.replaceAll('\n', '\r\n');
const withoutMarkers = (text) => text.replace(/(&#8203;)?<!-- \/?datasheet.*?-->/g, '');

test('a README gets markers and keeps its other bytes, and then follows the corpus', async () => {
  const folder = new Folder({ 'bugs.jsonl': records, 'other.jsonl': '{}\n', 'README.md': README });
  await folder.ok('init', '--adopt', 'README.md', 'bugs.jsonl');
  expect(withoutMarkers(folder.read('README.md'))).toBe(README);
  await folder.ok('build', '--strict');
  expect(withoutMarkers(folder.read('README.md'))).toBe(README);

  folder.write({ 'bugs.jsonl': [...records, record('new', { repo: 'o/new', committed_at: '2025-01-02' })] });
  await folder.ok('build', '--strict');
  expect(withoutMarkers(folder.read('README.md'))).toBe(
    README.replace('**120** real bugs, from 11', '**121** real bugs, from 12')
      .replace('120 records are', '121 records are')
      .replace('2024: 75', '2025: 1')
      .replace('All 120', 'All 121'),
  );
});

test('adopting again changes nothing, and the config and answers keep what they had', async () => {
  const folder = dataset(records, '# Mine.\nembed: [docs/*.md]\n', {
    'README.md': README,
    'answers.md': 'Mine.',
    'docs/a.md': 'All 120 records.',
  });
  await folder.ok('init', '--adopt', 'README.md');
  await folder.ok('init', '--adopt', 'docs/a.md');
  expect(folder.read('datasheet.yaml')).toContain('# Mine.\nembed: [docs/*.md, "README.md"]\n');
  expect(folder.read('answers.md')).toBe('Mine.');
  const adopted = folder.contents();
  expect((await folder.json('init', '--adopt', 'README.md')).written).toEqual([]);
  expect(folder.contents()).toEqual(adopted);
});

test.each([
  [['README.md'], /add `--adopt`/],
  [['--adopt', 'NOTES.md'], /no hand-written page/],
  [['--adopt', 'README.md', 'b.md'], /no hand-written page/],
  [['--adopt'], /--adopt README\.md/],
])('init %j is refused, and changes nothing', async (args, message) => {
  const folder = new Folder({ 'oracles.jsonl': records, 'README.md': README });
  expect((await folder.failure('init', ...args)).message).toMatch(message);
  expect(folder.list()).toEqual(['README.md', 'oracles.jsonl']);
});
