import { chmodSync, lstatSync, symlinkSync } from 'node:fs';
import { execa } from 'execa';
import { parse as parseJson } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { hookBlock, managerScript } from '../../../src/datasheet/hook/script.ts';
import { Folder } from '../../support/folder.ts';

// `npm run test:install` runs the real managers on what these tests see written.

const BOTH = ['pre-commit', 'pre-merge-commit'];
const PRE_COMMIT = '.pre-commit-config.yaml';
const run = managerScript('');

/** The least that git takes for a repository, which spares a process in each test. */
function repository(files) {
  return new Folder({
    '.git/HEAD': 'ref: refs/heads/main\n',
    '.git/objects/.keep': '',
    '.git/refs/.keep': '',
    ...files,
  });
}

/** Installs twice and uninstalls, which must restore the config. Returns the config's text as installed. */
async function installed(file, text) {
  const folder = repository({ [file]: text });
  expect(await folder.json('hook', 'install')).toMatchObject({ exit: 0, hook: folder.path(file), changed: true });
  const edited = folder.read(file);
  expect(await folder.json('hook', 'install')).toMatchObject({ exit: 0, changed: false });
  await folder.ok('hook', 'uninstall');
  expect([folder.read(file), folder.has('.git/hooks')]).toEqual([text, false]);
  return edited;
}

describe('lefthook', () => {
  test.each([
    ['lefthook.jsonc', '{\n\t// Ours\n\t"pre-commit": { "commands": { "a": { "run": "b // c" } } }, /* end */\n}\n'],
    ['.config/lefthook.jsonc', '{\n  "colors": false // Ours\n}\n'],
    ['.lefthook.json', '{\r\n    "pre-commit": {\r\n        "jobs": []\r\n    }\r\n}'],
    ['lefthook-local.yml', 'pre-commit:\n    commands:\n        a:\n            run:   b # Ours\n\n# End\n'],
    ['.lefthook.yaml', '# Only a comment\n'],
    ['lefthook.yaml', 'colors: false'],
  ])('%s gets a command for both hooks', async (file, text) => {
    const edited = await installed(file, text);
    const config = file.includes('.json') ? parseJson(edited) : parse(edited);
    expect(BOTH.map((hook) => config[hook].commands.datasheet)).toEqual([{ run }, { run }]);
  });

  test('TOML gets a table for both hooks', async () => {
    const edited = await installed('lefthook.toml', '[pre-commit]\ncommands.a = { run = "b" }\n');
    for (const hook of BOTH) expect(edited).toContain(`[${hook}.commands."datasheet"]\nrun = ${JSON.stringify(run)}\n`);
  });

  test.each([
    ['lefthook.toml', '[pre-commit]\ncommands = { a = { run = "b" } }\n'],
    ['lefthook.json', '{ "pre-commit": '],
    ['lefthook.yml', 'pre-commit: [a]\n'],
    ['lefthook.yml', 'pre-push: &a\n  commands:\n    b: { run: c }\npre-commit: *a\n'],
  ])('a config that an edit would damage is refused: %s %j', async (file, text) => {
    const folder = repository({ [file]: text });
    expect(await folder.failure('hook', 'install')).toMatchObject({
      code: 'cannot-rewrite',
      file,
      message: expect.stringContaining('datasheet check --staged'),
    });
    expect(folder.read(file)).toBe(text);
  });

  test("the user's command stays, and so does a config that is a link", async () => {
    const folder = repository({
      'shared.yml': 'pre-commit:\n  commands:\n    datasheet:\n      run: make check\n      tags: a\n',
    });
    symlinkSync('shared.yml', folder.path('lefthook.yml'));
    await folder.ok('hook', 'install');
    const config = parse(folder.read('shared.yml'));
    expect(BOTH.map((hook) => config[hook].commands.datasheet)).toEqual([{ run: 'make check', tags: 'a' }, { run }]);
    expect(lstatSync(folder.path('lefthook.yml')).isSymbolicLink()).toBe(true);
  });
});

describe('the pre-commit framework', () => {
  const OTHER = '# Ours\nrepos:\n-   repo: meta\n    hooks:\n    -   id: identity # Ours\n\nfail_fast: true\n';

  test.each([OTHER, 'repos: []\n', `default_install_hook_types: [pre-commit, pre-merge-commit]\n${OTHER}`])(
    'gets a local hook for both stages (%#)',
    async (text) => {
      const config = parse(await installed(PRE_COMMIT, text));
      expect(config.default_install_hook_types).toEqual(BOTH);
      expect(config.repos.at(-1)).toMatchObject({ repo: 'local', hooks: [{ id: 'datasheet', stages: BOTH }] });
    },
  );

  test("keeps the user's hook types, and adds no check beside this repository's own hook", async () => {
    const hook = '  - repo: ../tool\n    rev: v1\n    hooks:\n      - id: datasheet\n        args: [-C, data]\n';
    const top = repository({ [PRE_COMMIT]: `default_install_hook_types: [pre-push]\nrepos:\n${hook}` });
    await top.sub('data', { 'datasheet.yaml': '' }).ok('hook', 'install');
    expect(parse(top.read(PRE_COMMIT))).toMatchObject({
      default_install_hook_types: ['pre-push', ...BOTH],
      repos: [{ repo: '../tool', hooks: [{ stages: BOTH }] }],
    });
  });

  test('takes over from a block, in the config that its hook names, even beside a lefthook config', async () => {
    const generated =
      '# File generated by pre-commit\nARGS=(hook-impl --config=ci/hooks.yaml --hook-type=pre-commit)\n';
    const folder = repository({
      'ci/hooks.yaml': OTHER,
      'lefthook.yml': '',
      '.git/hooks/pre-commit': `#!/usr/bin/env bash\n${hookBlock('')}${generated}`,
      '.git/hooks/pre-commit.legacy': `#!/bin/sh\n${hookBlock('')}`,
    });
    chmodSync(folder.path('.git/hooks/pre-commit'), 0o755);
    expect(await folder.json('hook', 'install')).toMatchObject({
      manager: 'pre-commit',
      hook: folder.path('ci/hooks.yaml'),
    });
    expect(folder.sub('.git/hooks').contents()).toEqual({ 'pre-commit': `#!/usr/bin/env bash\n${generated}` });
  });

  test('is not in use under core.hooksPath', async () => {
    const folder = repository({ [PRE_COMMIT]: OTHER, '.git/config': '[core]\nhooksPath = hooks\n' });
    await folder.ok('hook', 'install');
    expect([folder.read(PRE_COMMIT), folder.sub('hooks').list()]).toEqual([OTHER, BOTH]);
  });
});

test.each([
  ['.husky', { 'package.json': '{ "scripts": { "prepare": "husky" } }', '.husky/pre-commit': 'lint\n' }],
  ['hooks', { '.git/config': '[core]\nhooksPath = hooks/_\n', 'hooks/_/husky.sh': '' }],
])("husky's scripts get the check before husky is set up, and in a folder of any name: %s", async (name, files) => {
  const folder = repository(files);
  await folder.ok('hook', 'install');
  for (const hook of BOTH) expect(folder.read(`${name}/${hook}`)).toContain(hookBlock(''));
});

test("without the command, a manager's check fails with advice that downloads nothing by name", async () => {
  const { exitCode, stderr } = await execa('/bin/sh', ['-c', run], {
    cwd: new Folder().root,
    env: { PATH: '/nowhere' },
    reject: false,
  });
  expect([exitCode, stderr.match(/npm install.*/g)]).toEqual([
    2,
    ['npm install', 'npm install --save-dev /path/to/the/file.tgz'],
  ]);
});
