import { expect, test } from 'vitest';
import { releasesAsOf } from '../../../../src/benchmark/languages/python/release-days.ts';

const daysAsOf = (day, ...days) =>
  releasesAsOf(
    days.map((each, index) => ({ version: `${index}`, day: each, files: [] })),
    day,
  ).map((release) => release.day ?? 'unknown');

test('a release is offered from its own day on, and one of unknown age always', () => {
  expect(daysAsOf('2020-05-02', '2020-05-01', '2020-05-02', '2020-05-03', undefined)).toEqual([
    '2020-05-01',
    '2020-05-02',
    'unknown',
  ]);
});

test('a package that came out later has no release, unless its whole past was uploaded at once', () => {
  expect(daysAsOf('2020-01-01')).toEqual([]);
  expect(daysAsOf('2020-01-01', '2022-07-08', '2022-07-09', '2023-01-01')).toEqual([]);
  expect(daysAsOf('2020-01-01', ...Array(5).fill('2022-07-08'), '2023-01-01')).toEqual(Array(5).fill('unknown'));
});
