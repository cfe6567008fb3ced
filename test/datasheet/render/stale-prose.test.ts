import { describe, expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const records = [record(1), record(2), record(3, { license: 'ISC' }), record(4, { license: 'Apache-2.0' })];
const marked = (text) => text.replace(/\{\{.*?\}\}/g, '<!-- datasheet $& -->0<!-- /datasheet -->');
const warnings = async (folder) =>
  (await folder.json('build')).findings.map(({ code, file, line, message }) => `${code} ${file}:${line} ${message}`);
const inReadme = (text) =>
  dataset(records, 'embed: [README.md]', { 'README.md': marked(`${text}\n\nOf {{records}}.`) });
const HEAD = '| Licence | Records |\n| - | - |\n';
const row = (label, name = label) => `| ${label} | {{number byLicense.[${name}]}} |\n`;

describe.each([
  ['answers.md', (text) => dataset(records, '', { 'answers.md': text })],
  ['README.md', inReadme],
])('in %s', (file, make) => {
  test.each([
    [`Hi.\n\n${HEAD}${row('MIT')}${row('Apache', 'Apache-2.0')}`, 3, /only some rows of `byLicense`: it lacks ISC/],
    ['| Field | Meaning |\n| - | - |\n| `id`, `repo` | a |\n| `license` | b |\n', 1, /`fields`: it lacks committed_at/],
    ['Hi.\nIn 2024: {{number windows.thisYear}}.', 2, /"2024".*windows\.thisYear\.from/],
    ['| When | n |\n| - | - |\n| Before 2022 | {{percent windows.older}} |', 3, /windows\.threeYears\.from/],
    ['| Since 2023 |\n| - |\n| {{number windows.twoYears}} |', 1, /windows\.twoYears\.from/],
    ['Since 2023-01-01, {{number windows.twoYears}}.', 1, /windows\.twoYears\.from/],
    ['In 2015: {{number windows.thisYear}}.', 1, /No window has that year now/],
  ])('%j gets a warning', async (text, line, message) => {
    const found = await warnings(make(text));
    expect(found).toEqual([expect.stringContaining(`typed-figure ${file}:${line} `)]);
    expect(found[0]).toMatch(message);
  });

  test.each([
    `${HEAD}${row('MIT')}${row('ISC')}${row('Apache-2.0')}`,
    `${HEAD}${row('{{historical "MIT"}}', 'MIT')}`,
    `${HEAD}| All | {{records}} |\n| Projects | {{projects}} |\n${row('MIT')}`,
    'We began in 2024. There are {{number windows.thisYear}}.',
    'Of our 2015 plan, in {{windows.thisYear.from}}: {{number windows.thisYear}}.',
    'In 2024: {{number byYear.[2024]}}.',
  ])('%j gets none', async (text) => {
    expect(await warnings(make(text))).toEqual([]);
  });
});

test('a row inside a condition counts as named, and a loop names them all', async () => {
  const conditional = `${HEAD}${row('MIT')}{{#if byLicense.ISC}}\n${row('ISC')}{{/if}}\n${row('Apache-2.0')}`;
  const loop = `${HEAD}{{#each byLicense}}\n| {{value}} | {{records}} |\n{{/each}}\n${row('MIT')}`;
  expect(await warnings(dataset(records, '', { 'answers.md': `${conditional}\n${loop}` }))).toEqual([]);
});

test.each([
  ['All 854 records.', true],
  ['It has **854** bugs.', true],
  ['<p align="center">854 <b>bugs</b></p>', true],
  ['It has 4 verified bugs.', true],
  [`${HEAD}| MIT | 2 |\n| ISC | 1 |`, true],
  ['Plus 10 deprecated bugs, on Java 11, in 3 steps, with 4 GB and 95% accuracy.', false],
  ['`854 records` <img alt="854 records"> <!-- 854 records -->', false],
  ['| Licence | Accuracy |\n| - | - |\n| MIT | 0.91 |\n| ISC | 0.5 |', false],
])('in an embedded file, %j is a typed figure: %s', async (text, isTyped) => {
  expect(await warnings(inReadme(text))).toEqual(isTyped ? [expect.stringContaining('typed-figure README.md:1')] : []);
});

test('prose that stands in for an omitted block gets a warning once nothing checks it', async () => {
  const answers = { 'answers.md': '## Maintenance\n\nIt is append-only.\nThe texts are in `licenses/`.\n' };
  const findings = async (config) => (await dataset([record(1)], config, answers).json('build')).findings;
  expect(await findings('')).toEqual([]);
  expect(await findings('omit: [appendOnly, terms, unique]')).toMatchObject([
    { code: 'unused-setting', file: 'answers.md', line: 3 },
    { code: 'unused-setting', file: 'answers.md', line: 4 },
  ]);
});

test('a number after its label is a typed figure, and is adopted', async () => {
  const readme = '- **Number of samples**: 2\n- **Number of tokens (Llama 3)**: 14.85B\n- Files: 7\n';
  const config = 'custom: { tokens: { stats: record.n } }\nembed: [README.md]\n';
  const folder = dataset([record(1, { n: 14e9 }), record(2, { n: 85e7 })], config, { 'README.md': readme });
  const typed = (await folder.json('build')).findings.filter(({ code }) => code === 'typed-figure');
  expect(typed.map(({ line }) => line)).toEqual([1, 2]);
  await folder.ok('init', '--adopt', 'README.md');
  await folder.append(record(3, { n: 5e9 })).ok('build', '--strict');
  expect(folder.read('README.md').replace(/<!--.*?-->/g, '')).toBe(readme.replace(': 2', ': 3').replace('14.', '19.'));
});
