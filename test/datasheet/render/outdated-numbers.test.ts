import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const records = Array.from({ length: 37 }, (_, n) => record(n, { repo: `o/p${n % 5}` }));
const LIVE = '\n\nOf <!-- datasheet {{records}} --><!-- /datasheet -->.\n';
const embedding = (text) => dataset(records, 'embed: [README.md]', { 'README.md': text + LIVE });
const codes = async (folder, command = 'build') => (await folder.json(command)).codes;

test.each([
  '| Statistic | Value |\n| - | - |\n| Records | 37 |',
  'It has 37 curated widgets.',
  '<table><tr><td>Projects</td><td>5</td></tr></table>',
  '```\nLoaded 37 widgets\n```',
  '```json\n{ "num_rows": 37 }\n```',
  '![](https://img.shields.io/badge/widgets-37-blue)',
  '<!-- datasheet {{table byLicense (column "Note" (cells "MIT" "all 37 widgets"))}} -->\n<!-- /datasheet -->',
])('%j is reported, also through later changes of the corpus', async (text) => {
  const folder = embedding(text);
  expect(await codes(folder)).toEqual(['typed-figure']);
  for (const id of ['a', 'b']) {
    expect(await codes(folder.append(record(id, { repo: `o/${id}` })))).toEqual(['typed-figure']);
    expect(await codes(folder, 'check')).toEqual(['typed-figure']);
  }
});

test.each([
  'It has many curated widgets.',
  'It has <!-- datasheet {{historical 37}} -->37<!-- /datasheet --> curated widgets.',
  'It has 37 curated widgets. <!-- historical -->',
])('once it is mended as %j, the check passes without a build', async (mended) => {
  const folder = embedding('It has 37 curated widgets.');
  await folder.ok('build');
  await folder.append(record('new')).ok('build');
  folder.write({ 'README.md': folder.read('README.md').replace(/.*/, mended) });
  await folder.ok('check', '--strict');
});

test('the comment above a block of code marks all of it, and nothing after it', async () => {
  const folder = embedding('<!-- historical -->\n```\n37 records\n\n5 projects\n```\n\nAll 37 records.');
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'typed-figure', line: 8 }]);
});

const updating = (lines, code) => `<!-- datasheet update: ${lines} -->\n\`\`\`\n${code}\n\`\`\`\n<!-- /datasheet -->`;

test('`update:` changes the numbers that it quotes, and the others are still reported', async () => {
  const lines = '{{number records}} records\n  MIT: {{percent byLicense.MIT}}';
  const folder = embedding(updating(lines, '$ head -3\n1,200 records, MIT: 7%\n5 projects'));
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'typed-figure', line: 6 }]);
  expect(folder.read('README.md')).toContain(updating(lines, '$ head -3\n37 records, MIT: 100%\n5 projects'));
});

test.each([
  ['{{records}} rows', /fits no place/],
  ['{{records}}', /fits several places/],
  ['{{list byLicense}} records', /changes only numbers/],
  ['{{records}} records\n{{projects}} rec', /same number/],
])('`update: %s` is refused, and the page is kept', async (lines, message) => {
  const folder = embedding(updating(lines, '1 records, 2 projects'));
  const page = folder.read('README.md');
  expect(await folder.failure('build')).toMatchObject({ line: 1, message: expect.stringMatching(message) });
  expect(folder.read('README.md')).toBe(page);
});
