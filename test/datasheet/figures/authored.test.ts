import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const committed_at = '2025-03-01T10:00:00+00:00';
const RECORDS = [
  record(1, { committed_at, authored_at: '2019-05-01T10:00:00+02:00' }),
  record(2, { committed_at, authored_at: '2026-01-05T10:00:00+02:00' }),
  record(3, { committed_at }),
];
const counts = (rows) => rows.map(({ records }) => records);

test('windows and filters go by the earlier date, and the other figures by the date', async () => {
  const folder = dataset(RECORDS, `promises: { noAuthorMetadata: true }\n`);
  const { windows, byYear, dates, snapshot } = await folder.json('figures');
  expect(counts(windows)).toEqual([2, 2, 2, 1]);
  expect([counts(byYear), dates.first, snapshot]).toEqual([[3], '2025-03-01', '2025-03-01']);
  expect((await folder.json('figures', '--since', '2020')).records).toBe(2);
  expect((await folder.json('explain', 'windows.older')).records).toMatchObject([{ id: 'r1' }]);
  const until = await folder.json('explain', 'records', '--until', '2020');
  expect(until).toMatchObject({ records: [{ id: 'r1' }], definition: expect.stringContaining('author date') });

  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toMatch(/written \(`authored_at`\), if that is earlier.\nOnly 2 records give/);
  const { stdout } = await folder.write({ 'solved.txt': 'r1\nr2\n' }).ok('score', 'solved.txt', '--since', '2020');
  expect(stdout).toContain('solved 1 of the 2 records dated 2020-01-01 or later (by the author date');
  expect(stdout).toContain('1 record has no author date');
});

test.each(['{ authored: false }', '{ date: authored_at }'])('`roles: %s` leaves one date', async (roles) => {
  const folder = dataset(RECORDS, `roles: ${roles}\n`);
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).not.toContain('if that is earlier');
});

test('an unreadable author date is an error at its line', async () => {
  const failure = await dataset([...RECORDS, record(4, { authored_at: 'spring' })]).failure('figures');
  expect(failure).toMatchObject({ line: 4, message: expect.stringContaining('`roles.authored`') });
});
