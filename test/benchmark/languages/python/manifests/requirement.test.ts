import { expect, test } from 'vitest';
import {
  cleanRequirement,
  requirementName,
} from '../../../../../src/benchmark/languages/python/manifests/requirement.ts';

test.each([
  ['  web.py  # why', 'web.py'],
  ['a [x, y] (>= 1.0, != 1.5.*)', 'a[x,y]>=1.0,!=1.5.*'],
  ['a==1 ; os_name=="nt"  --hash=sha256:ab --hash sha256:cd', 'a==1; os_name=="nt"'],
  ["a;(os_name=='nt' or 'arm' not in platform_machine)", "a; (os_name=='nt' or 'arm' not in platform_machine)"],
])('cleans %s', (line, cleaned) => {
  expect(cleanRequirement(line)).toBe(cleaned);
});

test.each([
  '',
  '# a',
  '-e .',
  '--index-url=x',
  'a --pre',
  'a==1 --config-settings=x',
  'a\n--pre',
  'a # note\r--pre',
  'a @ file:///a',
  'git+https://example.invalid/a',
  '.',
  '.[test]',
  'a/b',
  'a-1.0-py3-none-any.whl',
  'a-1.0.TAR.GZ[x]',
  'a b',
  'a=1',
  'a>=one',
  'a[x',
  'a;',
  'a; unknown == "1"',
  'a; (os_name == "nt"',
  'a; os_name == "nt" --pre',
  'a; os_name == "nt" and',
])('refuses %j', (line) => {
  expect(cleanRequirement(line)).toBeUndefined();
});

test('refuses brackets nested without end', () => {
  expect(cleanRequirement(`a; ${'('.repeat(50_000)}`)).toBeUndefined();
});

test('normalises names', () => {
  expect(requirementName('Zope._Interface[x]>=1')).toBe('zope-interface');
});
