import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/dataset/text/digest.ts';
import { BIN, dataset, Folder, record } from '../support/folder.ts';
import { hooked, withCommand } from '../support/hooked.ts';
import { MIT, Upstream } from '../support/upstream.ts';

describe.each([
  ['at the top', '.', false],
  ['in a subfolder', "data sets/it's $HOME", false],
  ['in a subfolder of a linked worktree', 'data', true],
])('a dataset %s', (_, subfolder, isLinked) => {
  test('commits only with its outputs', async () => {
    const upstream = new Upstream();
    const records = upstream.project('a/x', { LICENSE: MIT }, { LICENSE: MIT }, { LICENSE: MIT });
    let top = new Folder();
    let folder = top.sub(subfolder, { 'oracles.jsonl': [records[0]] });
    await hooked(folder, top);
    const commit = (...args) => top.tryGit('commit', '-m', 'A change', ...args);

    top.git('add', '-A');
    expect(commit()).toMatchObject({ exit: 1, all: expect.stringContaining('datasheet build') });
    await folder.ok(...upstream.flags);
    top.git('add', '-A');
    expect(commit().exit).toBe(0);

    if (isLinked) {
      const linked = Object.assign(new Folder(), { env: top.env });
      top.git('worktree', 'add', '-q', '-b', 'side', linked.root);
      [top, folder] = [linked, linked.sub(subfolder)];
    }

    folder.append(records[1]).git('add', 'oracles.jsonl');
    expect(commit()).toMatchObject({ exit: 1, all: expect.stringContaining('records 1 → 2') });
    await folder.ok(...upstream.flags);
    const [, add] = /rebuilt but not staged: run `(git add [^`]+)`/.exec(commit().all);
    top.git('-c', `alias.advice=!${add}`, 'advice');

    folder.append(records[2]);
    expect(commit().exit).toBe(0);
    expect(commit('-a')).toMatchObject({ exit: 1, all: expect.stringContaining('records 2 → 3') });
    await folder.ok(...upstream.flags);
    expect(commit('-a').exit).toBe(0);
    expect([top.git('status', '--short'), top.git('fsck', '--no-dangling'), top.git('config', 'core.bare')]).toEqual([
      '',
      '',
      'false',
    ]);
  });
});

describe('beside another hook', () => {
  const HOOK = '.git/hooks/pre-commit';

  test.each([
    ['a shell script that exits early', '#!/usr/bin/env bash\ntouch ran\nexit 0\n'],
    ['another language', "#!/usr/bin/env node\nrequire('fs').writeFileSync('ran', '');\n"],
  ])('%s', async (_, script) => {
    const folder = dataset([record(1)]);
    folder.git('init', '-q');
    chmodSync(folder.write({ [HOOK]: script }).path(HOOK), 0o755);
    const commit = await hooked(folder);
    const installed = folder.read(HOOK);
    await folder.ok('hook', 'install');
    expect(folder.read(HOOK)).toBe(installed);

    folder.git('add', '-A');
    expect(commit().exit).toBe(1);
    await folder.ok('build');
    folder.git('add', '-A');
    expect([commit().exit, folder.has('ran')]).toEqual([0, true]);
    await folder.ok('hook', 'uninstall');
    expect(folder.read(HOOK)).toBe(script);
  });

  test('under core.hooksPath, for two datasets', async () => {
    const top = Object.assign(new Folder({ README: 'x' }), { env: withCommand() });
    top.commit().git('config', 'core.hooksPath', 'hooks');
    const [a, b] = ['a', 'b'].map((name) => top.sub(name, dataset([record(1)]).contents()));
    for (const folder of [a, b]) await folder.ok('hook', 'install');
    await b.ok('build');
    top.git('add', 'b');
    expect(top.tryGit('commit', '-m', 'Only b').exit).toBe(0);
    top.git('add', 'a');
    expect(top.tryGit('commit', '-m', 'A stale a')).toMatchObject({ exit: 1, all: expect.stringContaining('in a/') });
  });
});

test("the hook prefers the repository's own command, and says when there is none", async () => {
  const top = new Folder();
  const folder = top.sub('data', dataset([record(1)]).contents());
  const commit = await hooked(folder, top);
  await folder.ok('build');
  top.git('add', '-A');
  const tools = new Folder();
  symlinkSync(process.execPath, tools.path('node'));
  top.env = { PATH: `${tools.root}:${top.git('--exec-path')}:/bin` };
  expect(commit()).toMatchObject({ exit: 1, all: expect.stringContaining('npm install') });

  chmodSync(tools.write({ datasheet: '#!/bin/sh\nexit 1\n' }).path('datasheet'), 0o755);
  mkdirSync(top.path('node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, top.path('node_modules/.bin/datasheet'));
  expect(commit().exit).toBe(0);
});

test('an input that is not staged is named', async () => {
  const folder = dataset([record(1)]);
  await folder.ok('build');
  await folder.commit().write({ 'answers.md': 'New.' }).ok('build');
  folder.git('add', '-u');
  expect((await folder.json('check', '--staged')).findings[0].message).toMatch(
    /answers\.md are not staged.*git add answers\.md/,
  );
});

/** A built dataset whose corpus is committed as a Git LFS pointer, with the content nowhere. */
async function behindPointer() {
  const folder = dataset([record(1)]);
  await folder.ok('build');
  const content = folder.read('oracles.jsonl');
  const oid = sha256(content);
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`;
  folder.write({ 'oracles.jsonl': pointer }).commit();
  return { folder, content, stored: `.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}` };
}

test('--staged checks the real content behind a Git LFS pointer', async () => {
  const { folder, content, stored } = await behindPointer();
  await folder.write({ 'oracles.jsonl': content }).ok('check', '--staged', '--no-cache');
  expect((await folder.append(record(2)).failure('check', '--staged')).message).toContain('LFS pointer');
  await folder.write({ [stored]: content }).ok('check', '--staged');
});

test('a Git LFS pointer that has passed needs its content no more, since it fixes that content', async () => {
  const { folder, content } = await behindPointer();
  await folder.write({ 'oracles.jsonl': content }).ok('check', '--staged');
  await folder.append(record(2)).ok('check', '--staged');
  expect((await folder.failure('check', '--staged', '--no-cache')).message).toContain('LFS pointer');
});
