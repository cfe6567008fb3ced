import { cpSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';
import { MIT, Upstream } from '../support/upstream.ts';

// These need npm's registry and take a minute, so `npm run test:install` runs them and `npm test` does not.
describe('installed outside the checkout', { timeout: 600_000 }, () => {
  const npm = (cwd, ...args) => execa('npm', args, { cwd, env: { HOME: process.env.REAL_HOME } });

  async function doesTheMainJob(command) {
    const upstream = new Upstream();
    const folder = new Folder({ 'data.jsonl': upstream.project('a/x', { LICENSE: MIT }) });
    for (const args of [['init'], upstream.flags, ['check']]) await execa(command, args, { cwd: folder.root });
    expect(folder.read('DATASHEET.md')).toContain('**1 record from 1 project**');
    expect(folder.read(folder.texts()[0])).toBe(MIT);
  }

  /** The tracked files, committed in a repository of their own: packing installs and may build there. */
  function checkout() {
    const [here, copy] = [new Folder({}, process.cwd()), new Folder()];
    const files = here
      .git('-c', 'safe.directory=*', 'ls-files')
      .split('\n')
      .filter((name) => here.has(name));
    return copy.write(Object.fromEntries(files.map((name) => [name, here.bytes(name)]))).commit();
  }

  test('from npm pack, as a command and as a typed library', async () => {
    const user = new Folder({
      'package.json': '{ "type": "module" }',
      'use.ts':
        "import { figures } from 'corpus-datasheet';\nconst { records }: { records: number } = await figures();\n// @ts-expect-error\nawait figures({ cwd: records });\n",
      'oracles.jsonl': [{ id: 1 }],
    });
    // A current dist/ spares a build. The install from git covers building from nothing.
    const source = checkout();
    cpSync('dist', source.path('dist'), { recursive: true });
    await npm(source.root, 'pack', '--pack-destination', user.root);
    await npm(user.root, 'install', `./${user.list().find((name) => name.endsWith('.tgz'))}`);
    await doesTheMainJob(user.path('node_modules/.bin/datasheet'));

    const use =
      "import('corpus-datasheet').then((library) => library.figures()).then(({ records }) => console.log(records))";
    expect((await execa('node', ['-e', use], { cwd: user.root })).stdout).toBe('1');
    await execa('tsc', ['--strict', '--noEmit', '--module', 'nodenext', 'use.ts'], {
      cwd: user.root,
      preferLocal: true,
      localDir: process.cwd(),
    });
  });

  test('from a git URL', async () => {
    const user = new Folder({ 'package.json': '{}' });
    await npm(user.root, 'install', `git+${pathToFileURL(checkout().root)}`);
    await doesTheMainJob(user.path('node_modules/.bin/datasheet'));
  });
});
