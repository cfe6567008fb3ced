import { expect, test } from 'vitest';
import { keepsText } from '../../../src/datasheet/history/kept-text.ts';

test.each([
  ['A known\nlimit.\n', 'A known limit.', true],
  ['A limit.', 'A limit. It is mended in v2.', true],
  ['A limit.', 'Not so: A limit.', false],
  ['Of {{custom.old}} specs.', 'Of 12 specs.', true],
  ['Of {{custom.old}} specs.', 'Of 12.', false],
  ['Of {{custom.old}} specs.', 'Of {{custom.new}} specs.', true],
  ['Of {{custom.old}} specs.', 'Of none of the specs.', false],
  ['Of {{custom.old}} specs.', 'Of {{#if false}} specs.{{/if}}', false],
  ['In (a/b), and a/b.', 'In ((removed)), and (removed).', true],
  ['In a/b, all failed.', 'In (removed) failed.', false],
])('%j as %j is kept: %s', (published, now, isKept) => {
  expect(keepsText(published, now, { '(removed)': (text) => text === 'a/b' })).toBe(isKept);
});
