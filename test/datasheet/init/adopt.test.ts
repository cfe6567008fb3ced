import { expect, test } from 'vitest';
import { Folder, record } from '../../support/folder.ts';

const records = Array.from({ length: 1200 }, (_, n) =>
  record(n, {
    repo: `o/p${n % 30}`,
    license: n % 4 ? 'MIT' : 'ISC',
    committed_at: n < 300 ? '2019-05-06' : '2024-03-14',
  }),
);
const ORIGINAL = `# Our card

Snapshot of 2024-03-14: 1,200 records from 30 projects, with {{braces}} and \`1200\`.

## Composition

| licence | records | share |
|---|---|---|
| MIT | 900 | 75.0% |
| ISC | 300 | 25.0% |

Committed in 2024: 900 (75%). Once there were 386. See step 3, and 3 notes. It cost $1,200.

On 2020-01-02 it had 30 projects.
`;

test('adoption keeps the prose, places what is plainly a figure, and lists the rest', async () => {
  const folder = new Folder({ 'oracles.jsonl': records, 'DATASHEET.md': ORIGINAL });
  const { adopted } = await folder.json('init', '--adopt');
  expect(folder.read('DATASHEET.md.orig')).toBe(ORIGINAL);
  expect(folder.read('answers.md')).toContain(
    'Snapshot of {{snapshot}}: {{number records}} records from {{projects}} projects',
  );
  expect(folder.read('answers.md')).toContain(
    '{{windows.thisYear.from}}: {{windows.thisYear.records}} ({{percent windows.thisYear}})',
  );
  expect(folder.read('answers.md')).toContain('It cost $1,200.');
  expect(adopted.placed).toContainEqual({ text: '30', line: 3, figure: '{{projects}}' });
  expect(adopted.unplaced.map(({ text }) => text)).toEqual(['1200', '386', '3']);
  expect(folder.read('answers.md')).toContain('On 2020-01-02 it had 30 projects.');

  await folder.append(record('new', { repo: 'o/new', committed_at: '2024-04-01' })).ok('build');
  expect(folder.read('DATASHEET.md')).toContain(
    'Snapshot of 2024-04-01: 1,201 records from 31 projects, with {{braces}} and `1200`.',
  );
});

test('an adopted datasheet survives a new licence and a new year, and no block repeats it', async () => {
  const folder = new Folder({ 'oracles.jsonl': records, 'DATASHEET.md': ORIGINAL });
  await folder.ok('init', '--adopt');
  await folder.append(record('new', { license: 'PSF-2.0', committed_at: '2025-04-01' })).ok('build');
  const page = folder.read('DATASHEET.md');
  expect(page).toMatch(/\| licence +\| records \| share \|\n(.*\n){3}\| PSF-2.0 +\| +1 \| +0.1% \|/);
  expect(page).toContain('Committed in 2025: 1 (');
  expect(page.match(/\| MIT /g)).toHaveLength(1);
  expect(page.match(/1,201 records/g)).toHaveLength(1);
  // The text has no table of fields, and only one of the windows.
  expect(page).toMatch(/\*\*Fields\.\*\*.*\*\*Training cutoffs\.\*\*/s);
});

test('one year is not taken for a window of several, although their counts are equal', async () => {
  const validated = records.map((each) => ({ ...each, validated_at: '2025-01-05' }));
  const folder = new Folder({ 'oracles.jsonl': validated, 'DATASHEET.md': 'In 2024 we added 900.' });
  await folder.ok('init', '--adopt');
  expect(folder.read('answers.md')).not.toContain('windows');
});

test.each([{}, { 'DATASHEET.md': ORIGINAL, 'answers.md': 'Mine.' }])(
  'with nothing to adopt, or answers in the way, nothing changes (%#)',
  async (files) => {
    const folder = new Folder({ 'oracles.jsonl': '{}\n', ...files });
    await folder.failure('init', '--adopt');
    expect(folder.contents()).toEqual({ 'oracles.jsonl': '{}\n', ...files });
  },
);
