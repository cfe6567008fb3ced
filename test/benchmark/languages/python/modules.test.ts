import { expect, test } from 'vitest';
import { importRoots, locateModule } from '../../../../src/benchmark/languages/python/modules.ts';

test.each([
  ['six.py', [], '.', 'six'],
  ['pkg/sub/__init__.py', ['pkg', 'pkg/sub'], '.', 'pkg.sub'],
  ['python/pkg/m.py', ['python/pkg'], 'python', 'pkg.m'],
  ['src/m.py', [], 'src', 'm'],
  ['src/space/pkg/m.py', ['src/space/pkg'], 'src', 'space.pkg.m'],
  ['src/m.py', ['src'], '.', 'src.m'],
  ['space/m.py', [], '.', 'space.m'],
])('%s, among the packages %j, is imported from %s as %s', (path, packages, root, name) => {
  const files = new Set([path, ...packages.map((folder) => `${folder}/__init__.py`)]);
  expect(locateModule(path, files)).toEqual({ root, name });
});

test('`src` is on the import path even if the fix changes nothing in it', () => {
  expect(importRoots([{ root: 'lib', name: 'm' }]).toSorted()).toEqual(['.', 'lib', 'src']);
});
