import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const CONFIG = `custom:
  late: { where: record.n > 1, value: records }
  lateSizes: { where: record.n > 1, stats: record.n }
  lateMean: { value: custom.lateSizes.mean }
  tags: { values: record.tag }
  rows: { by: record.tag, custom: { late: { where: record.n > 1, value: records } } }
`;

test.each([
  ['custom.late', ['r2', 'r3']],
  ['custom.lateMean', ['r2', 'r3']],
  ['custom.rows.a.late', ['r2']],
  ['custom.rows.A', ['r3']],
  ['custom.tags.a', ['r1', 'r2']],
  ['custom.rows.length', ['r1', 'r2', 'r3']],
])('%s lists only the records behind it', async (figure, ids) => {
  const records = ['a', 'a', 'A'].map((tag, index) => record(index + 1, { tag, n: index + 1 }));
  expect((await dataset(records, CONFIG).json('explain', figure)).records.map(({ id }) => id)).toEqual(ids);
});

test('a `value` with a `where` does not claim all the records as its denominator', async () => {
  const folder = dataset([record(1, { tag: 'a', n: 1 }), record(2, { tag: 'a', n: 2 })], CONFIG);
  expect((await folder.json('explain', 'custom.late')).definition).toContain('a share is the records that it picks');
});
