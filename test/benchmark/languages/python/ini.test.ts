import { expect, test } from 'vitest';
import { parseIni } from '../../../../src/benchmark/languages/python/ini.ts';

test('reads both separators, continuation lines and comments', () => {
  const text =
    '\uFEFF[Tool:x]\r\nKey = a = b # kept\r\nlist:\r\n  one\r\n# note\r\n\r\n  ; note\r\n  [two]\r\n\r\n[empty]';
  expect(parseIni(text)).toEqual({ 'Tool:x': { key: 'a = b # kept', list: '\none\n\n[two]' }, empty: {} });
});

test('takes equally indented lines for keys', () => {
  expect(parseIni('[a]\n  x = 1\n  y = 2\n    3')).toEqual({ a: { x: '1', y: '2\n3' } });
});

test('skips unreadable lines and merges repeated sections', () => {
  expect(parseIni('x = 0\n[a]\nx = 1\nnonsense\n= 2\n[a]\ny = 3')).toEqual({ a: { x: '1', y: '3' } });
});

test('treats the names of Object.prototype like any others', () => {
  const parsed = parseIni('[__proto__]\n__proto__ = 1');
  expect(JSON.stringify(parsed)).toBe('{"__proto__":{"__proto__":"1"}}');
  expect(parsed.constructor).toBeUndefined();
});
