import { expect, test } from 'vitest';
import {
  pythonsFor,
  recentPython,
  releaseDay,
  substitutePythons,
} from '../../../../../src/benchmark/languages/python/manifests/python-versions.ts';
import { readManifests } from '../../../../../src/benchmark/languages/python/manifests/read.ts';

const empty = await readManifests([], async () => undefined);

test.each([
  ['2022-01-01', undefined, [], ['3.9', '3.8', '3.7']],
  ['2022-06-01', undefined, ['2.7'], ['3.10', '3.9', '3.8']],
  ['2024-06-01', '>=3.9.2', ['3.10', '3.9'], ['3.10', '3.9']],
  ['2024-06-01', '<3.10,!=3.8.*', [], ['3.9', '3.7', '3.6']],
  ['2024-06-01', '>=3.9', ['3.7'], ['3.9']],
  ['2012-01-01', undefined, [], ['3.6']],
  ['2020-01-01', '>=3.8', [], ['3.8']],
  ['2020-01-01', '<3', [], []],
])('on %s, with %s and %j listed, tries %j', (day, requiresPython, listedPythons, expected) => {
  expect(pythonsFor({ ...empty, requiresPython, listedPythons }, day)).toEqual(expected);
});

test('a recent version is one that the project lists, in its first half year', () => {
  const recent = (day, listedPythons = ['3.11', '3.12']) => recentPython({ ...empty, listedPythons }, day);
  expect(recent('2024-01-13')).toBe('3.12');
  expect([recent('2023-09-01'), recent('2024-06-01'), recent('2024-01-13', ['3.11'])]).toEqual(
    Array(3).fill(undefined),
  );
});

test('offers the nearest other versions that the project allows', () => {
  const substitutes = (requiresPython, wanted) => substitutePythons({ ...empty, requiresPython }, wanted);
  expect(substitutes('<3.11', ['3.7', '3.6'])).toEqual(['3.8', '3.9', '3.10']);
  expect(substitutes('<3.13', ['3.10', '3.9', '3.8'])).toEqual(['3.11', '3.12', '3.7', '3.6']);
  expect(substitutes('<3.8', ['3.7', '3.6'])).toEqual([]);
});

test('assumes a release each October after the known ones', () => {
  expect(['3.7', '3.16'].map(releaseDay)).toEqual(['2018-06-27', '2027-10-07']);
});
