import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const docs = (repo, count, more) =>
  Array.from({ length: count }, (_, n) => record(`${repo}${n}`, { repo: `o/${repo}`, number: n + 1, ...more }));
const records = [
  ...docs('big', 5, { domain: 'law', tokens: 100 }),
  ...docs('aa', 3, { domain: 'web', tokens: 4500, license: 'Apache-2.0' }),
  ...docs('small', 2, { domain: 'news', tokens: 3000 }),
];
const NEW = record('new', { repo: 'o/new', license: 'ISC', number: 7, domain: 'code', tokens: 1000 });

/** Adopts a README of one table, appends a record, and gives the table's cells as they then stand. */
async function adoptedCells(page) {
  const folder = dataset(records, '', { 'README.md': page });
  await folder.ok('init', '--adopt', 'README.md');
  await folder.append(NEW).ok('build', '--strict');
  const lines = folder.read('README.md').match(/^\|.*\|$/gm);
  return lines.toSpliced(1, 1).map((line) =>
    line
      .slice(2, -2)
      .replace(/ +\| +/g, ' | ')
      .trim(),
  );
}

test('a table of rows gains a row, and keeps its headings, its spellings and its total', async () => {
  const page = `| *licence* | share | n |\n|-|-|-|\n| MIT | 70.0% | 7 |\n| Apache 2.0 | 30.0% | 3 |\n| **Total** | 100% | 10 |\n`;
  expect(await adoptedCells(page)).toEqual([
    '_licence_ | share | n',
    'MIT | 63.6% | 7',
    'Apache 2.0 | 27.3% | 3',
    'ISC | 9.1% | 1',
    '**Total** | 100.0% | 11',
  ]);
});

test('a column is computed from the records where it can be, and otherwise keeps its cells', async () => {
  const page = `| Project | Note | Ids |\n|-|-|-|\n| o/aa | a "b" \\| c | 1-3 |\n| o/big | [site] | 1–5 |\n| o/small | | 1-2 |\n\n[site]: https://example.org\n`;
  expect(await adoptedCells(page)).toEqual([
    'Project | Note | Ids',
    'o/aa | a "b" \\| c | 1-3',
    'o/big | [site](https://example.org) | 1-5',
    'o/new | — | 7',
    'o/small | — | 1-2',
  ]);
});

test('the rows of any field, with totals and shares of a total, in the typed order', async () => {
  const page = `| Domain | Tokens | Share | Mean |\n|-|-|-|-|\n| \`web\` | 13.50K | 67.5% | 4,500 |\n| \`news\` | 6.00K | 30.0% | 3,000 |\n| \`law\` | 500 | 2.5% | 100 |\n`;
  expect((await adoptedCells(page)).map((line) => line.split(' | ').slice(0, 3).join(' '))).toEqual([
    'Domain Tokens Share',
    '`web` 13.50K 64.3%',
    '`news` 6.00K 28.6%',
    '`code` 1.00K 4.8%',
    '`law` 500 2.4%',
  ]);
});

test('a table of the largest rows keeps its length', async () => {
  const page = `The top projects:\n\n| Project | Records |\n|-|-|\n| big | 5 |\n| aa | 3 |\n| Other | 2 |\n`;
  expect(await adoptedCells(page)).toEqual(['Project | Records', 'big | 5', 'aa | 3', 'Other | 3']);
});

test.each([
  ['of scores', '| Project | Accuracy |\n|-|-|\n| o/big | 0.91 |\n| o/aa | 0.5 |\n| o/small | 0.2 |\n'],
  ['whose text would end the marker', '| Project | Note | Score |\n|-|-|-|\n| o/big | a --> b | 5 |\n'],
  ['about something else', '| Java | Years |\n|-|-|\n| 8 | 5 |\n| 11 | 3 |\n'],
])('a table %s is left as it is', async (_, page) => {
  const folder = dataset(records, '', { 'README.md': page });
  await folder.ok('init', '--adopt', 'README.md');
  expect(folder.read('README.md')).toBe(page);
  expect(folder.read('datasheet.yaml')).not.toContain('custom');
});

test('a column of numbers that no figure gives is kept, with a warning', async () => {
  const page = '| Licence | Records | Solved |\n|-|-|-|\n| MIT | 7 | 6 |\n| Apache-2.0 | 3 | 1 |\n';
  const folder = dataset(records, '', { 'README.md': page });
  expect((await folder.json('init', '--adopt', 'README.md')).adopted.tables).toEqual([
    { line: 1, figure: 'byLicense', typedColumns: ['Solved'] },
  ]);
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'typed-figure', file: 'README.md', line: 4 }]);
});
