import { expect, test } from 'vitest';
import { withoutOwnVersion } from '../../../../../src/benchmark/languages/javascript/environment/packages/locks.ts';
import { planInstall } from '../../../../../src/benchmark/languages/javascript/environment/packages/plan.ts';
import { readProjects } from '../../../../../src/benchmark/languages/javascript/environment/project.ts';
import { referenceOf } from '../../../../support/node-environments.ts';

async function planOf(files, { isLean = true, day = '2024-01-01' } = {}) {
  const [project] = await readProjects(await referenceOf({ 'package.json': {}, ...files }));
  return planInstall(project, day, { isLean });
}

test.each([
  [{}, 'npm 11'],
  [{ 'yarn.lock': '# yarn lockfile v1' }, 'yarn 1'],
  [{ 'yarn.lock': '# Generated\n\n__metadata:\n  version: 6' }, 'berry 4'],
  [{ 'pnpm-lock.yaml': 'lockfileVersion: 5.3' }, 'pnpm 7'],
  [{ 'pnpm-lock.yaml': "lockfileVersion: '6.1'" }, 'pnpm 8'],
  [{ 'pnpm-workspace.yaml': 'packages: []' }, 'pnpm 10'],
  [{ 'yarn.lock': '#', 'package-lock.json': '{}', 'package.json': { packageManager: 'npm@9.0.0' } }, 'npm 11'],
])('%j is installed by %s', async (files, expected) => {
  const { kind, version } = (await planOf(files)).manager;
  expect(`${kind} ${Number.parseInt(version, 10)}`).toBe(expected);
});

test('no script, host or hook of the project reaches the package manager', async () => {
  const plan = await planOf({
    'package.json': {
      scripts: { prepare: 'UNSAFE' },
      packageManager: 'pnpm@https://UNSAFE/pnpm.tgz',
      pnpm: { configDependencies: { UNSAFE: '1' }, overrides: { a: '1' } },
      dependencies: {
        a: '^1',
        b: 'npm:@x/y@1',
        c: 'UNSAFE/repo',
        d: 'https://UNSAFE/d.tgz',
        e: 'file:../UNSAFE',
        f: 'link:f',
      },
    },
    '.npmrc': 'registry=https://UNSAFE\nshamefully-hoist=true\ngit=UNSAFE',
    'pnpm-workspace.yaml': 'pnpmfile: UNSAFE\ncatalog: { a: "1" }',
  });
  expect(JSON.stringify(plan)).not.toContain('UNSAFE');
  expect(plan.manifests['.']).toMatchObject({
    dependencies: { a: '^1', b: 'npm:@x/y@1' },
    pnpm: { overrides: { a: '1' } },
  });
  expect(plan.files).toEqual({ '.npmrc': 'shamefully-hoist=true\n', 'pnpm-workspace.yaml': '{"catalog":{"a":"1"}}' });
  expect(plan.folderLinks).toEqual([['node_modules/f', 'f']]);
});

test('a tool is left out of the first install, unless the project itself depends on it', async () => {
  const files = {
    'package.json': { peerDependencies: { eslint: '*' }, devDependencies: { eslint: '9', husky: '9', mocha: '9' } },
  };
  const names = async (isLean) => Object.keys((await planOf(files, { isLean })).manifests['.'].devDependencies);
  expect(await names(true)).toEqual(['eslint', 'mocha']);
  expect(await names(false)).toEqual(['eslint', 'husky', 'mocha']);
});

test('npm installs no peer dependencies for a project from before it did so', async () => {
  const npmrc = async (files, day) => (await planOf(files, { day })).files['.npmrc'];
  expect(await npmrc({}, '2020-01-01')).toBe('legacy-peer-deps=true\n');
  expect(await npmrc({ 'package-lock.json': { lockfileVersion: 1 } }, '2024-01-01')).toBe('legacy-peer-deps=true\n');
  expect(await npmrc({}, '2024-01-01')).toBe('');
});

test('a release of the project changes nothing that decides its install, and one of a package does', async () => {
  const keyOf = async (version, ofPackage) => {
    const packages = {
      '': { name: 'widget', version, license: 'MIT' },
      'node_modules/a': { name: 'a', version: ofPackage, dev: true },
    };
    const lock = JSON.stringify({ name: 'widget', version, lockfileVersion: 3, packages }, null, 2);
    const plan = await planOf({ 'package.json': { name: 'widget', version }, 'package-lock.json': lock });
    return { ...plan, lock: withoutOwnVersion(plan.lock) };
  };
  const first = await keyOf('1.0.0', '5.0.0');
  expect(await keyOf('1.0.1', '5.0.0')).toEqual(first);
  expect(await keyOf('1.0.0', '5.0.1')).not.toEqual(first);
});

test('the projects of a fix are the root with its workspaces, and a package apart that holds the changed code', async () => {
  const folders = ['packages/a', 'packages/old', 'packages/a/fixture', 'site'];
  const files = {
    'package.json': { workspaces: { packages: ['./packages/*/', '!packages/old'] } },
    ...Object.fromEntries(folders.map((folder) => [`${folder}/package.json`, {}])),
  };
  const projectsFor = async (...changed) =>
    (await readProjects(await referenceOf(files, { changed }))).map(({ folder, manifests }) => [
      folder,
      ...manifests.keys(),
    ]);
  const root = ['.', '.', 'packages/a'];
  expect(await projectsFor('packages/a/x.ts')).toEqual([root]);
  expect(await projectsFor('site/x.js', 'README.md')).toEqual([root, ['site', '.']]);
  expect(await projectsFor('site/x.js', 'x.js')).toEqual([root]);
});
