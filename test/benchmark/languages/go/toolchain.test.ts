import { expect, test } from 'vitest';
import { isAccepted, minorOfDay } from '../../../../src/benchmark/languages/go/toolchain.ts';

test.each([
  ['2017-01-01', [], 15],
  ['2023-07-31', ['1.13'], 20],
  ['2023-09-01', ['1.13'], 21],
  ['2024-02-10', ['1.22.0'], 22],
])('a commit of %s that needs %j gets Go 1.%i', (day, versions, minor) => {
  expect(minorOfDay(day, versions)).toBe(minor);
});

test.each([
  ['1.22.5', '1.22', true],
  ['1.22.5', '1.9', true],
  ['1.22.5', '1.22.10', false],
  ['1.22.5', '1.23rc1', false],
  ['1.14.2', '1.12', false],
])('Go %s suits a module of %s: %s', (version, least, expected) => {
  expect(isAccepted({ version }, [least])).toBe(expected);
});
