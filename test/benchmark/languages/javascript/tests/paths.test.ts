import { expect, test } from 'vitest';
import { fileOfTest, idOfTest, namesOfTest } from '../../../../../src/benchmark/languages/javascript/tests/ids.ts';
import {
  isTestFile,
  loneModuleFiles,
  pathKinds,
} from '../../../../../src/benchmark/languages/javascript/tests/paths.ts';
import { testSettingsIn } from '../../../../../src/benchmark/languages/javascript/tests/settings.ts';
import { testTools } from '../../../../../src/benchmark/languages/javascript/tests/test-tools.ts';

const KINDS = {
  source:
    'index.js lib/a.cjs packages/a/src/b.tsx src/build/c.ts lib/app.config.js src/test-utils.ts lib/fixtures/a.js',
  test: `test.js test/a.js src/a.spec.ts src/a-test.js packages/a/__tests__/b.ts test/fixtures/a.json src/fixtures/a.txt
    src/__snapshots__/a.spec.ts.snap src/__mocks__/fs.js vitest.unit.config.ts jest.config.js .mocharc.yml scripts/setup-vitest.ts`,
  other:
    'dist/a.js index.d.ts rollup.config.mjs .eslintrc.js examples/a/src/b.js scripts/release.js a.min.js README.md',
  'unread-source': 'src/App.vue src/addon.cc',
};
const paths = (kind) => KINDS[kind].split(/\s+/);

test.each(Object.keys(KINDS))('paths of the kind %s', (kind) => {
  const kindOf = pathKinds(Object.keys(KINDS).flatMap(paths));
  expect(paths(kind).filter((path) => kindOf(path) !== kind)).toEqual([]);
});

test('fixtures, settings and tests of types are no test files', () => {
  const others = ['test/fixtures/a.test.js', 'test/a.d.ts', 'test/a.test-d.ts', 'test/setupTests.js', 'src/latest.js'];
  expect([...others, 'test/unit/a.js', 'a.test.mts'].filter(isTestFile)).toEqual(['test/unit/a.js', 'a.test.mts']);
});

test.each([
  ['p/test/a.js > suite > title', 'p/test/a.js::suite > title', 'p/test/a.js'],
  ['./test/a.js::suite title', 'p/test/a.js::suite title', 'p/test/a.js'],
  ['p/test/a.js', 'p/test/a.js', 'p/test/a.js'],
  ['test/gone.js::title', 'test/gone.js::title', 'test/gone.js'],
  ['index.js > exports a function', 'index.js > exports a function', undefined],
  ['Vec::new loads test/a.js', 'Vec::new loads test/a.js', undefined],
])('the name %s', (name, id, file) => {
  expect(idOfTest(name, ['index.js', 'p/test/a.js'])).toBe(id);
  expect(fileOfTest(id)).toBe(file);
});

test('an id has its titles after the first `::`', () => {
  expect(namesOfTest('a.test.js::Vec::new > grows')).toEqual({ qualifiedName: 'Vec::new > grows', name: 'grows' });
});

test('a module on its own gets the ending of its language', () => {
  expect(loneModuleFiles('lib/sum', 'TypeScript')).toEqual({ source: 'lib/sum.ts', tests: 'lib/sum.test.ts' });
  expect(loneModuleFiles('sum.mjs', 'TypeScript')).toEqual({ source: 'sum.mjs', tests: 'sum.test.mjs' });
  expect(loneModuleFiles('test')).toHaveProperty('problem');
});

test("only a manifest's settings for tests count as such", () => {
  const settingsOf = (manifest) => testSettingsIn('a/package.json')(JSON.stringify(manifest));
  const scripts = { test: 'jest' };
  expect(settingsOf({ scripts: { ...scripts, build: 'tsc' }, main: 'a.js' })).toBe(settingsOf({ scripts }));
  for (const change of [{ scripts: { test: 'true' } }, { jest: { setupFiles: ['a'] } }, { mocha: { require: 'a' } }])
    expect(settingsOf({ scripts, ...change })).not.toBe(settingsOf({ scripts }));
  expect(testSettingsIn('vite.config.ts')('a')).toBe('a');
  expect(testSettingsIn('data.json')).toBeUndefined();
});

test("of TypeScript's settings, only those that redirect an import count", () => {
  const settingsOf = (compilerOptions) => testSettingsIn('tsconfig.spec.json')(JSON.stringify({ compilerOptions }));
  expect(settingsOf({ lib: ['es2022'] })).toBe(settingsOf({}));
  expect(settingsOf({ paths: { chai: ['./fake.ts'] } })).not.toBe(settingsOf({}));
});

test('installed packages and the files that settings name are tools of the tests', async () => {
  const files = {
    'package.json': JSON.stringify({
      scripts: { test: 'mocha -r ./runtime -r ./lib/register.js index.js', unit: 'jest --config=config/unit.json' },
      exports: { require: './index.js' },
      jest: { setupFiles: ['<rootDir>/first.js', '<rootDir>/second.js'] },
    }),
    'a/vite.config.ts': "export default { test: { setupFiles: './prepare.ts' },\n build: { lib: './index.ts' } };",
    'a/.mocharc.json': '{\n  "require": "hook.cjs"\n}',
    'packages/node_modules/own/a.js': '',
  };
  const isTool = await testTools(Object.keys(files), async (path) => files[path]);
  const tools = 'runtime.js config/unit.json second.js a/prepare.ts a/hook.cjs node_modules lib/node_modules/chai/a.js';
  const others = 'index.js lib/register.js a/index.ts a/runtime.js packages/node_modules/own/b.js';
  expect(`${tools} ${others}`.split(' ').filter(isTool)).toEqual(tools.split(' '));
});
