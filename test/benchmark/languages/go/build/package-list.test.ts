import { expect, test } from 'vitest';
import { compileOutcome } from '../../../../../src/benchmark/languages/go/build/compile-error.ts';
import {
  packagesToKeep,
  readPackageList,
  whyFixIsLeftOut,
} from '../../../../../src/benchmark/languages/go/build/package-list.ts';

const modules = [{ folder: '.', path: 'a.b/m/v2', hasManifest: true }];
const listOf = (...packages) =>
  readPackageList(packages.map((each) => JSON.stringify({ DepOnly: true, ...each }, null, 1)).join('\n'), '/tree');
const own = (folder, more) => ({ ImportPath: `a.b/m/v2/${folder}`, Dir: `/tree/${folder}`, ...more });
const cached = (path, more) => ({ ImportPath: path, Dir: `/cache/${path}`, Module: { Path: path }, ...more });

test('nothing of the fix is kept, and nothing of the project is kept among its dependencies', () => {
  const listed = listOf(
    { ImportPath: 'fmt', Standard: true },
    cached('a.b/dep'),
    cached('a.b/m'),
    cached('a.b/plugin', { Imports: ['a.b/m'] }),
    own('same'),
    own('fixed'),
    own('user', { Imports: ['a.b/m/v2/fixed'] }),
  );
  expect(packagesToKeep(listed, modules, ['fixed/a.go'])).toEqual({
    standard: ['fmt'],
    dependencies: ['a.b/dep'],
    own: ['a.b/m', 'a.b/plugin', 'a.b/m/v2/same'],
  });
});

test.each([
  [own('d', { GoFiles: ['a.go'] }), undefined],
  [own('d', { IgnoredGoFiles: ['a.go'] }), 'a build constraint leaves out d/a.go here'],
  [cached('a.b/m/v2/d', { GoFiles: ['a.go'] }), 'a release of a.b/m/v2/d is compiled, and not the checkout'],
])('tests must be compiled with the fix (%#)', (listed, why) => {
  expect(whyFixIsLeftOut(listOf(listed), modules, ['d/a.go'])).toBe(why);
});

test.each([
  ['# a.b/m\n./a_test.go:3:1: undefined: New\n./a_test.go:4:2: too many arguments', 'failed', 'a_test.go:4: too many'],
  ['a_test.go:3:1: no required module provides package a.b/m/v2/new; to add it:', 'failed', 'does not compile'],
  ['a_test.go:3:1: no required module provides package a.b/dep; to add it:', 'not-run', 'a module is missing'],
])("the compiler's %j is %s", (output, status, why) => {
  const outcome = compileOutcome(output, { folder: '.', modules, isReference: false, root: '/tree' });
  expect(outcome).toMatchObject({ status, why: expect.stringContaining(why) });
});
