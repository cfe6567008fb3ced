import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { configKeys } from '../../scripts/reference/config-keys.ts';
import { REFERENCE_FILE, referencePage } from '../../scripts/reference/page.ts';

test('the reference is what the code generates', () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8'), 'Run `npm run reference`').toBe(referencePage());
});

test('a config key is listed with its type, default and meaning', () => {
  const limits = z.object({ sizes: z.array(z.number()).default([1, 2]).describe('The sizes.') }).prefault({});
  expect(configKeys(z.object({ limits }))).toEqual([
    { path: 'limits.sizes', type: 'list of number', default: '[1, 2]', meaning: 'The sizes.' },
  ]);
});

test('a config key without a description is refused', () => {
  const limits = z.object({ low: z.number().describe('The least.'), high: z.number() }).optional();
  expect(() => configKeys(z.object({ limits }))).toThrow('limits.high needs `.describe()`');
});
