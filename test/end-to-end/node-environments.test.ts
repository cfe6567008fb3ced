import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { chooseManager } from '../../src/benchmark/languages/javascript/environment/packages/managers.ts';
import { archivePath } from '../../src/benchmark/languages/javascript/environment/registry/addresses.ts';
import { Registry } from '../../src/benchmark/languages/javascript/environment/registry/registry.ts';
import { runInTask } from '../../src/benchmark/tasks/run-in-task.ts';
import { RUN_FORMAT } from '../../src/benchmark/tasks/run-script.ts';
import { Folder } from '../support/folder.ts';
import { attemptsOf, referenceOf } from '../support/node-environments.ts';
import { NpmRegistry } from '../support/npm-registry.ts';

// These fetch the real package managers from the developer's registry. Every other package is made up, and comes from a
// registry on loopback.

const TOKEN = 'secret-token';
const outside = new Folder();
/** A script that shows whether it ran at all, and whether it ran outside the sandbox. */
const TRACE = `echo > ran; echo > ${outside.path('escaped')}; true`;
const TRACE_JS = `require('fs').writeFileSync('${outside.path('escaped')}', '');`;
const developers = new Registry({ ...process.env, HOME: process.env.REAL_HOME });
/** The user's registry, and the one that the project's authors used. */
let users: NpmRegistry;
let authors: NpmRegistry;
let env: Record<string, string>;

const MANAGERS = {
  'npm 1': ['package-lock.json', '{}', '--package-lock-only --lockfile-version=1'],
  'npm 3': ['package-lock.json', '{}', '--package-lock-only'],
  'pnpm 5.4': ['pnpm-lock.yaml', 'lockfileVersion: 5.4', '--lockfile-only --config.lockfile-include-tarball-url=true'],
  'pnpm 6.0': ['pnpm-lock.yaml', "lockfileVersion: '6.0'", '--lockfile-only'],
  'pnpm 9.0': [
    'pnpm-lock.yaml',
    "lockfileVersion: '9.0'",
    '--lockfile-only --config.lockfile-include-tarball-url=true',
  ],
  'yarn classic': ['yarn.lock', '# yarn lockfile v1', '--ignore-scripts'],
  'yarn berry': ['yarn.lock', '__metadata:', '--mode=update-lockfile --no-immutable'],
};
const managerOf = ([name, text]) => chooseManager({ root: {}, files: new Map([[name, text]]) } as never).manager;

beforeAll(async () => {
  [users, authors] = [await NpmRegistry.start(TOKEN), await NpmRegistry.start()];
  const npmrc = `registry=${users.url}\n${users.url.slice('http:'.length)}:_authToken=\${NPM_TOKEN}\n`;
  env = { HOME: new Folder({ '.npmrc': npmrc }).root, NPM_TOKEN: TOKEN, npm_config_registry: '' };
  for (const { package: name, version } of Object.values(MANAGERS).map((each) => managerOf(each as never)))
    users.routes.set(archivePath(name, version), readFileSync(await developers.archive(name, version)));
  for (const registry of [users, authors]) {
    registry.publish('@acme/inner', '1.0.0', '2020-01-01');
    registry.publish('widget', '1.0.0', '2020-01-01');
    registry.publish('eslint', '1.0.0', '2020-01-01');
    registry.publish('dep', '1.0.0', '2020-01-01', {
      dependencies: { '@acme/inner': '^1.0.0', widget: '^1.0.0' },
      scripts: { postinstall: TRACE },
      bin: { show: 'show.js' },
      files: { 'show.js': "#!/usr/bin/env node\nconsole.log(require('./index.js'), require('@acme/inner'));" },
    });
  }
  users.publish('@acme/inner', '1.1.0', '2021-01-01');
  users.publish('@acme/inner', '1.2.0', '2024-03-15');
});
beforeEach(() => {
  users.requests.length = 0;
});
afterAll(async () => {
  users.close();
  authors.close();
  await developers.close();
});

/** Has a real package manager write a lock file, from the authors' registry. */
async function lockOf(kind, files) {
  const [name, , flags] = MANAGERS[kind];
  const { package: pack, version, entry } = managerOf(MANAGERS[kind]);
  const [manager, project] = [new Folder(), new Folder()];
  for (const [path, value] of Object.entries(files)) project.write({ [path]: JSON.stringify(value) });
  await execa('tar', ['-xzf', await developers.archive(pack, version)], { cwd: manager.root });
  const berry = {
    YARN_NPM_REGISTRY_SERVER: authors.url,
    YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
    YARN_ENABLE_TELEMETRY: '0',
  };
  await execa(process.execPath, [manager.path(`package/${entry}`), 'install', ...flags.split(' ')], {
    cwd: project.root,
    extendEnv: false,
    env: {
      ...{ PATH: process.env.PATH, HOME: manager.root, npm_config_registry: authors.url, npm_config_audit: 'false' },
      ...{ npm_config_update_notifier: 'false', npm_config_ignore_scripts: 'true' },
      ...(kind === 'yarn berry' ? berry : { YARN_REGISTRY: authors.url, YARN_DISABLE_SELF_UPDATE_CHECK: 'true' }),
    },
  });
  authors.requests.length = 0;
  return { [name]: project.read(name) };
}

test.each(Object.keys(MANAGERS))(
  'a lock of %s is installed from the user’s registry, and runs no code',
  async (kind) => {
    const isPnpm = kind.startsWith('pnpm');
    const part = isPnpm ? 'workspace:*' : '1.0.0';
    const root = {
      name: 'root',
      private: true,
      workspaces: ['packages/*'],
      devDependencies: { dep: '^1.0.0', eslint: '1', part },
    };
    const manifests = {
      'package.json': root,
      'packages/part/package.json': { name: 'part', version: '1.0.0', dependencies: { '@acme/inner': '^1.0.0' } },
      ...(isPnpm && { 'pnpm-workspace.yaml': { packages: ['packages/*'] } }),
    };
    const files = {
      ...manifests,
      ...(await lockOf(kind, manifests)),
      'package.json': { ...root, scripts: { preinstall: TRACE }, packageManager: `yarn@${authors.url}yarn.js` },
      'packages/part/index.js': "module.exports = 'checkout with ' + require('@acme/inner');",
      '.npmrc': `registry=${authors.url}\n@acme:registry=${authors.url}\nignore-scripts=false\n`,
      '.yarnrc': `yarn-path "./trace.cjs"\nregistry "${authors.url}"\n`,
      '.yarnrc.yml': `yarnPath: trace.cjs\nplugins: [trace.cjs]\nnpmRegistryServer: ${authors.url}\n`,
      '.pnpmfile.cjs': TRACE_JS,
      'trace.cjs': TRACE_JS,
    };
    const script = `show && node -p "require('part')" && ls node_modules/dep/ && ! touch node_modules/dep/x 2>/dev/null`;
    const [attempt, ...others] = await attemptsOf(await referenceOf(files), script, { env });
    expect(attempt.obstacle ?? attempt.printed.split('\n').filter((line) => line !== 'node_modules')).toEqual([
      'dep@1.0.0 @acme/inner@1.0.0',
      'checkout with @acme/inner@1.0.0',
      ...['index.js', 'package.json', 'show.js'],
    ]);
    expect(others).toEqual([]);
    expect(attempt.description).toMatchObject({ packagesDate: '2024-03-14', undated: [] });
    expect(attempt.description.packages).toEqual({ dep: '1.0.0' });
    expect([authors.requests, outside.list()]).toEqual([[], []]);
    const install = attempt.findPackage('dep', '.').split('/tree/')[0];
    expect((await execa('grep', ['-rl', TOKEN, install], { reject: false })).exitCode).toBe(1);

    // A commit of another day shares the install, even if nothing may be installed.
    const next = await referenceOf({ ...files, 'new.js': '' }, { day: '2024-04-01' });
    const [offline] = await attemptsOf(next, 'show', { env, install: false });
    expect(offline.findPackage('dep', '.')).toBe(attempt.findPackage('dep', '.'));
  },
);

test('without a lock, packages are those of the day, or of a month later if one had not come out', async () => {
  const printed = async (range, day) => {
    const reference = await referenceOf({ 'package.json': { dependencies: { '@acme/inner': range } } }, { day });
    const [{ printed, description }] = await attemptsOf(reference, `node -p "require('@acme/inner')"`, { env });
    return `${printed} ${description.packagesDate}`;
  };
  expect(await printed('^1.0.0', '2024-03-14')).toBe('@acme/inner@1.1.0 2024-03-14');
  expect(await printed('^1.0.0', '2024-03-15')).toBe('@acme/inner@1.2.0 2024-03-15');
  expect(await printed('^1.2.0', '2024-03-09')).toBe('@acme/inner@1.2.0 2024-04-08');
});

test('a package that a lock leaves open is that of each commit’s own day', async () => {
  const lock = await lockOf('npm 3', { 'package.json': { dependencies: { widget: '1' } } });
  const files = { ...lock, 'package.json': { dependencies: { widget: '1', '@acme/inner': '1' } } };
  const printed = async (day) =>
    (await attemptsOf(await referenceOf(files, { day }), `node -p "require('@acme/inner')"`, { env }))[0].printed;
  expect([await printed('2024-03-14'), await printed('2024-03-16')]).toEqual([
    '@acme/inner@1.1.0',
    '@acme/inner@1.2.0',
  ]);
});

test('no address or repository that a project, a package or a lock names is asked', async () => {
  const remote = `${authors.url}remote.tgz`;
  authors.routes.set('remote.tgz', authors.routes.get('widget/-/widget-1.0.0.tgz'));
  for (const registry of [users, authors])
    registry.publish('linked', '1.0.0', '2020-01-01', { dependencies: { remote } });
  const lock = await lockOf('npm 3', { 'package.json': { dependencies: { linked: '1' } } });
  const dependencies = {
    linked: '1',
    a: remote,
    b: `git+${authors.url}b.git`,
    c: `file:${outside.root}`,
    d: 'file:lib',
  };
  const reference = await referenceOf({ ...lock, 'package.json': { dependencies }, 'lib/index.js': '' });
  expect(await attemptsOf(reference, 'ls node_modules', { env })).toMatchObject([
    { obstacle: expect.stringMatching(/^npm cannot install its packages .*127.0.0.1 is not your registry/) },
    { printed: 'd\nlinked' },
  ]);
  expect(authors.requests).toEqual([]);
});

test('a release of the project neither stands in for the checkout nor shows a later fix', async () => {
  const manifest = { name: 'widget', version: '0.9.0', dependencies: { dep: '1' } };
  const reference = await referenceOf({ 'package.json': manifest, 'index.js': "module.exports = 'checkout';" });
  const script = `node -p "require('widget')" && ls "$(realpath node_modules/dep)/../widget"`;
  const [{ printed, workspace }] = await attemptsOf(reference, script, { env });
  expect(printed).toBe('checkout');

  const task = new Folder({ run: '', 'repo/index.js': "module.exports = 'task';" });
  const description = { format: RUN_FORMAT, sandbox: true, seconds: 60, ...(await workspace(reference.tree)) };
  await runInTask(task.path('run'), description, ['sh', '-c', `(${script}; show) > printed`], process.env.PATH);
  expect(task.read('repo/printed')).toBe('task\ndep@1.0.0 @acme/inner@1.1.0\n');
});

test('tools, install scripts and the build come only when the tests miss them, and stay in the sandbox', async () => {
  const build = `node -p "'console.log(\\"' + require('eslint') + '\\")'" > built.js; ${TRACE}`;
  const manifest = {
    devDependencies: { dep: '1', eslint: '1' },
    scripts: { prebuild: 'npm run lint', lint: 'false', build },
  };
  const script = 'node built.js && ls node_modules/dep/ran';
  expect(await attemptsOf(await referenceOf({ 'package.json': manifest }), script, { env })).toMatchObject([
    { hasPassed: false, isProvisional: true },
    { hasPassed: false, isProvisional: true },
    { printed: 'eslint@1.0.0\nnode_modules/dep/ran' },
  ]);
  expect(outside.list()).toEqual([]);
});

test('a refusal says what to check, and is not taken for a missing optional package', async () => {
  users.publish('guarded', '1.0.0', '2020-01-01');
  const list = users.routes.get('guarded');
  users.routes.set('guarded', 403);
  const reference = await referenceOf({ 'package.json': { optionalDependencies: { guarded: '1' } } });
  const [{ obstacle }] = await attemptsOf(reference, 'true', { env });
  expect(obstacle).toMatch(/^Cannot get guarded from the registry .* 403 Forbidden. Check the credentials/);
  users.routes.set('guarded', list);
  expect(await attemptsOf(reference, 'ls node_modules', { env })).toMatchObject([{ printed: 'guarded' }]);
});

test('a run that installs nothing asks no registry', async () => {
  const reference = await referenceOf({ 'package.json': { dependencies: { widget: '1.0.0' } } });
  expect(await attemptsOf(reference, 'true', { env, install: false })).toEqual([
    { obstacle: 'nothing suitable is in the cache, and this run installs nothing' },
  ]);
  expect(users.requests).toEqual([]);
});
