import { expect, test } from 'vitest';
import { dataset, jsonLines, record } from '../../support/folder.ts';
import { measured, plainly } from '../../support/measured.ts';

const ADDED = { validator: 'corpus-datasheet mine: added tests, 3 runs, Python 3.9.18' };
const CHANGED = { validator: 'corpus-datasheet mine: changed tests, 3 runs, Python 3.9.18' };
const TICKET = { ticket: 'T-1', commits: ['abcdef1'], paths: ['a'], matched_by: 'corpus-datasheet mine --tickets' };
const records = (...list) => list.map((more, id) => record(id, { fingerprint: `f${id}`, commit: 'abcdef1', ...more }));

async function built(list, config) {
  const folder = dataset(records(...list), config);
  const asks = (await folder.ok('build')).stdout.includes('## Collection');
  return { folder, page: folder.read('DATASHEET.md'), asks };
}

test('the scanner counts the marks as the plain reader does', async () => {
  const list = records(
    { validator: 'pytest', kind: 'feature' },
    { ...ADDED, kind: 'fix' },
    { ...ADDED, kind: 'feature' },
    { validator: 'corpus-datasheet verify', kind: 'feature' },
    { validator: 'pytest' },
    { validator: `${ADDED.validator}${' '.repeat(300)}changed tests` },
    { validator: ADDED.validator.replace('r', 'ESCAPED') },
    { validator: TICKET.matched_by.replace('mine', 'find') },
    { validator: TICKET.matched_by },
    { matched_by: TICKET.matched_by },
    { validator: [ADDED.validator] },
    CHANGED,
    CHANGED,
  );
  const folder = dataset(jsonLines(list).replace('ESCAPED', '\\u0072'));
  const { figures } = await measured(folder);
  expect(figures).toEqual((await plainly(folder)).figures);
  expect(Object.values(figures.mined).map((part) => part.records)).toEqual([7, 3, 1, 1]);
});

test('the page states the settings that the records carry, and counts the others as unknown', async () => {
  const { folder, page } = await built(
    [
      ADDED,
      { ...ADDED, mine_settings: 'since=2024-01-01; limit=5; licenses=MIT,ISC; features=false' },
      { ...ADDED, mine_settings: 'since=any; limit=5; limit=6; tests=<b>' },
      { ...TICKET, mine_settings: 'since=2024-01-01; features=true' },
      { mine_settings: 'since=1999-01-01' },
    ],
    'mine: { since: 2020-02-02 }',
  );
  const rows = (label) =>
    Array.from(
      page.matchAll(new RegExp(`^\\| ${label} +\\| (.+?) +\\| +(\\d+)`, 'gm')),
      ([, value, count]) => `${value}: ${count}`,
    );
  expect(rows('Commit dates')).toEqual(['2024-01-01 or later: 2', 'Any: 1', 'Unknown: 1']);
  expect(rows('Records in one run')).toEqual([expect.stringMatching(/^At most 5.*: 2$/), 'Unknown: 2']);
  expect(rows('Licences allowed')).toEqual(['MIT or ISC: 1', 'Unknown: 3']);
  expect(rows('Commits taken for features')).toEqual(['Left out: 1', 'Unknown: 2']);
  expect(rows('Tests tried')).toEqual(['Unknown: 3']);
  expect((await measured(folder)).figures).toEqual((await plainly(folder)).figures);
  expect((await folder.json('explain', 'mined.settings')).records).toHaveLength(3);
  await folder.ok('check');
  expect((await built([ADDED])).page).toContain('The records do not say with which settings');
});

test('a corpus without marks says nothing of mining, whatever its fields are called', async () => {
  const { folder, page, asks } = await built([{ validator: 'pytest', kind: 'feature', paths: ['a'], ticket: 'T-1' }]);
  expect(page + folder.read('datasheet.lock.json')).not.toMatch(/mined|ticket's/i);
  expect(asks).toBe(true);
});

test('the page counts each kind of mined record among the others', async () => {
  const { folder, page, asks } = await built([{}, ADDED, CHANGED, { ...CHANGED, kind: 'feature' }, TICKET]);
  for (const text of [
    '3 records were written',
    'In 2 records, at least',
    '1 record has `kind: feature`',
    '1 record was written',
  ])
    expect(page).toContain(text);
  expect(page).toMatch(/`commit`, `committed_at` +\| The commit that made the fix, or the last of a ticket's commits/);
  expect(page).toMatch(/`kind` +\| `feature` where/);
  expect(asks).toBe(true);
  expect((await folder.json('explain', 'mined.features')).records).toMatchObject([{ id: 'r3' }]);
});

test('Collection needs no answer if the page says how every record was mined', async () => {
  const { page, asks } = await built([ADDED]);
  expect(page).toContain('**Mined by test.**');
  expect(page).not.toMatch(/changed tests|or changed|feature|ticket/);
  expect(asks).toBe(false);
  expect((await built([ADDED], 'omit: [mined]')).asks).toBe(true);
});

test('the page of a corpus of tickets speaks of no fix and no test', async () => {
  const { page, asks } = await built([TICKET]);
  expect(page).not.toMatch(/\b(fix|defect|tests?)\b/i);
  expect(asks).toBe(false);
});

test("the page describes a spec in the words of the records' language", async () => {
  const pageFor = async (language) => (await built([{ ...ADDED, language }])).page;
  expect(await pageFor(undefined)).toContain("function's docstring");
  expect(await pageFor('Python')).toContain("function's docstring");
  expect(await pageFor('Go')).not.toMatch(/docstring|doctest/);
});

test('the page of a corpus in several languages says of each only what is true of it', async () => {
  const fields = { ...ADDED, module: 'm', fail_to_pass: ['t'] };
  const { page } = await built([fields, { ...fields, language: 'Go' }, { ...fields, language: 'TypeScript' }]);
  expect(page).toMatch(/Go tests were run with `go test`\.\s+TypeScript tests were run on Node\.js/);
  expect(page).toContain('names no language is in Python');
  expect(page).not.toMatch(/pytest|hash seed|JavaScript|The import path/);
});
