import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../support/folder.ts';
import { withCommand } from '../support/hooked.ts';
import { mergeStaleBranch } from '../support/stale-merge.ts';
import { MIT, Upstream } from '../support/upstream.ts';

// These need npm's registry and PyPI, and take a minute, so `npm run test:install` runs them and `npm test` does not.

const TIMEOUT = 600_000;
/** npm 12 needs a newer Node than the tool does, and gets it from the package `node`. */
const TOOLS = {
  dependencies: { npm11: 'npm:npm@11', npm12: 'npm:npm@12', node: '24', pnpm: '10', husky: '9', lefthook: '2' },
  allowScripts: { node: true },
};
const COMMANDS = {
  'npm 11': { npm: 'npm11/bin/npm-cli.js' },
  'npm 12': { npm: 'npm12/bin/npm-cli.js', node: 'node/bin/node' },
  'pnpm 10': { pnpm: 'pnpm/bin/pnpm.cjs' },
  managers: { husky: 'husky/bin.js', lefthook: 'lefthook/bin/index.js', 'pre-commit': '../python/bin/pre-commit' },
};

const [, README_STEPS] = /^```sh\n(npm pack .*?)^```$/ms.exec(readFileSync('README.md', 'utf8'));
const [PACK, INSTALL, EXPORT_PATH] = README_STEPS.split('\n');
const [TARBALL] = /\S+\.tgz/.exec(INSTALL);

let tools: Folder;
/** The file that each version of npm packs from a git URL. The builds go on while the first tests run. */
const packed: Record<string, Promise<Buffer>> = {};

/** Runs shell lines with one entry of `COMMANDS` first on PATH, and with the user's settings for the registries. */
const sh = (folder, commands, script) =>
  execa('sh', ['-ec', script], {
    cwd: folder.root,
    env: {
      HOME: process.env.REAL_HOME,
      PATH: `${tools.path(commands)}:${folder.env.PATH ?? process.env.PATH}`,
      npm_config_audit: 'false',
      npm_config_prefer_offline: 'true',
    },
  });

/** The tracked files, committed in a repository of their own. */
function checkout() {
  const [here, copy] = [new Folder({}, process.cwd()), new Folder()];
  const files = here
    .git('-c', 'safe.directory=*', 'ls-files')
    .split('\n')
    .filter((name) => here.has(name));
  return copy.write(Object.fromEntries(files.map((name) => [name, here.bytes(name)]))).commit();
}

async function pack(npm, source) {
  const folder = new Folder();
  await sh(folder, npm, PACK.replace('URL_OF_THIS_REPOSITORY', pathToFileURL(source.root).href));
  return folder.bytes(TARBALL);
}

beforeAll(async () => {
  tools = new Folder({ 'package.json': JSON.stringify(TOOLS) });
  await Promise.all([
    sh(tools, 'none', 'npm install'),
    sh(tools, 'none', 'python3 -m venv python; python/bin/pip install --quiet --no-compile pre-commit'),
  ]);
  for (const [name, commands] of Object.entries(COMMANDS)) {
    mkdirSync(tools.path(name));
    for (const [command, file] of Object.entries(commands))
      symlinkSync(tools.path(`node_modules/${file}`), tools.path(`${name}/${command}`));
  }
  const source = checkout();
  for (const npm of ['npm 11', 'npm 12']) packed[npm] = pack(npm, source);
}, TIMEOUT);

test.each([
  ['husky', '.husky/pre-commit', 'true\n'],
  ['lefthook install', 'lefthook.jsonc', '{\n  // Ours\n  "colors": false,\n}\n'],
  ['lefthook install', '.config/lefthook.toml', '[pre-commit.commands.ours]\nrun = "true"\n'],
  ['pre-commit install --overwrite', '.pre-commit-config.yaml', 'repos: []\n'],
])('after the real `%s` with %s, a stale merge and its commit are refused', async (install, file, text) => {
  const folder = dataset([record(1)], '', { [file]: text });
  folder.env = { PATH: `${tools.path('managers')}:${withCommand().PATH}` };
  await folder.ok('build');
  await sh(folder.commit(), 'managers', `${install}; datasheet hook install; ${install}`);

  const refusal = { exit: 1, all: expect.stringContaining('records 1 → 2') };
  expect(mergeStaleBranch(folder.commit())).toMatchObject(refusal);
  expect(folder.tryGit('commit', '--no-edit')).toMatchObject(refusal);
  await folder.ok('build');
  expect(folder.tryGit('commit', '--all', '--no-edit').exit).toBe(0);
  await folder.ok('hook', 'uninstall');
  expect(folder.read(file)).toBe(text);
});

describe("the README's way to install", { timeout: TIMEOUT }, () => {
  test.concurrent.each([
    ['npm 11', 'npm 11', INSTALL],
    ['npm 12', 'npm 12', INSTALL],
    ['pnpm 10', 'npm 11', INSTALL.replace('npm install', 'pnpm add')],
  ])('works with %s', async (manager, packer, install) => {
    const [command, major] = manager.split(' ');
    const upstream = new Upstream();
    const user = new Folder({
      'package.json': '{}',
      'data.jsonl': upstream.project('a/x', { LICENSE: MIT }),
      [TARBALL]: await packed[packer],
    });
    const steps = [install, EXPORT_PATH, 'datasheet init', `datasheet ${upstream.flags.join(' ')}`, 'datasheet check'];
    const { stdout } = await sh(user, manager, [`${command} --version`, ...steps].join('\n'));
    expect(stdout.split('.')[0]).toBe(major);
    expect(user.read('DATASHEET.md')).toContain('**1 record from 1 project**');
    expect(user.read(user.texts()[0])).toBe(MIT);

    // In a new clone, the hook's advice is a plain install.
    await sh(user.delete('node_modules'), manager, `${command} install; node_modules/.bin/datasheet check`);
  });

  test.concurrent('gives a typed library', async () => {
    const user = new Folder({
      'package.json': '{ "type": "module" }',
      'use.ts':
        "import { figures } from 'corpus-datasheet';\nconst { records }: { records: number } = await figures();\n// @ts-expect-error\nawait figures({ cwd: records });\n",
      'oracles.jsonl': [{ id: 1 }],
      [TARBALL]: await packed['npm 11'],
    });
    await sh(user, 'npm 11', INSTALL);
    const use =
      "import('corpus-datasheet').then((library) => library.figures()).then(({ records }) => console.log(records))";
    expect((await execa('node', ['-e', use], { cwd: user.root })).stdout).toBe('1');
    await execa('tsc', ['--strict', '--noEmit', '--module', 'nodenext', 'use.ts'], {
      cwd: user.root,
      preferLocal: true,
      localDir: process.cwd(),
    });
  });
});
