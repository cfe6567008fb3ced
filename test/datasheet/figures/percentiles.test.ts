import { expect, test } from 'vitest';
import { releasedDataset, releasedFiles } from '../../compatibility/fixture.ts';
import { dataset, Folder, record } from '../../support/folder.ts';

const NONE = { p25: null, p75: null, p90: null, p99: null };
const isPercentile = ({ figure }) => /^(custom|splits)\..*\.p\d\d$/.test(figure);
const withNumbers = (config = '') =>
  dataset(
    [1, 2, 2, 2, 7, 40, 1000].map((n, index) => record(index, { n })),
    `custom:\n  n: { stats: record.n }\n${config}`,
  );

test('percentiles are those of numpy.percentile', async () => {
  expect((await withNumbers().json('figures')).custom.n).toMatchObject({ p25: 2, p75: 23.5, p90: 424, p99: 942.4 });
});

test('a value, a claim and `explain` can read a percentile', async () => {
  const claim = 'claims:\n  short: { text: Most are short., when: custom.n.p75 < 24 }\n';
  const folder = withNumbers(`  spread: { value: custom.n.p75 - custom.n.p25 }\n${claim}`);
  await folder.ok('build');
  expect((await folder.json('figures')).custom.spread).toBe(21.5);
  expect(await folder.json('explain', 'custom.n.p99')).toMatchObject({ value: 942.4 });
  const { exit, changes } = await folder.append(record(9, { n: 500 })).json('check');
  expect([exit, changes]).toEqual([1, expect.arrayContaining([{ figure: 'custom.n.p75', from: 23.5, to: 155 }])]);
});

test('a release that was stored without percentiles has null for them, and they are no change', async () => {
  const folder = releasedDataset();
  const { custom, releases } = await folder.json('figures', '--offline');
  const [[name, release]] = Object.entries(releases);
  expect([custom.specLength.p90, release.custom.specLength]).toEqual([
    expect.any(Number),
    expect.objectContaining(NONE),
  ]);
  const { changes } = await folder.json('diff', name);
  expect([changes.length > 0, changes.filter(isPercentile)]).toEqual([true, []]);
});

test('so has the lock of an absent corpus', async () => {
  const folder = new Folder(releasedFiles('external'));
  await folder.ok('build', '--offline');
  expect((await folder.json('figures')).custom.specLength).toMatchObject({ max: 23, ...NONE });
  expect(folder.read('datasheet.lock.json')).not.toContain('p25');
});
