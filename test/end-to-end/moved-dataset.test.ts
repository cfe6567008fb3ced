import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { hookBlock } from '../../src/datasheet/hook/script.ts';
import { dataset, Folder, record } from '../support/folder.ts';
import { hooked } from '../support/hooked.ts';

const GPL = record(2, { license: 'GPL-3.0-only' });
const REFUSED = { exit: 1, all: expect.stringContaining('license-not-allowed') };
const HOOK = '.git/hooks/pre-commit';

async function committed(name, files = {}) {
  const top = new Folder(files);
  const folder = top.sub(name, dataset([record(1)]).contents());
  const commit = await hooked(folder, top);
  await folder.ok('build');
  return { top: top.commit(), folder, commit };
}

test('the hook follows a dataset, in the commit that moves it and in later ones', async () => {
  const { top, commit } = await committed('data');
  top.git('mv', 'data', "the córpus's");
  const moved = top.sub("the córpus's").append(GPL);
  expect(commit('-a')).toMatchObject(REFUSED);
  top.commit();
  expect(commit('--allow-empty')).toMatchObject(REFUSED);
  moved.write({ 'oracles.jsonl': [record(1)] });
  expect(commit('-a').exit).toBe(0);

  await moved.ok('hook', 'install');
  expect(top.read(HOOK)).toBe(`#!/bin/sh\n${hookBlock("the córpus's/")}`);
  top.git('rm', '-qr', '.');
  expect(commit().exit).toBe(0);
});

test('the hook follows a dataset from the top of the repository into a folder', async () => {
  const { top, commit } = await committed('.');
  const files = top.contents();
  for (const name of Object.keys(files)) top.delete(name);
  top.sub('a/b', files).append(GPL).git('add', '-A', ':/');
  expect(commit()).toMatchObject(REFUSED);
});

describe("an earlier release's block", () => {
  const OLD = `#!/bin/sh
# >>> corpus-datasheet "./data/"
if [ -d data ]; then datasheet -C data check --staged || exit $?; else echo 'the dataset has left its folder'; fi
# <<< corpus-datasheet "./data/"
echo own
`;

  test("is replaced at the next commit, and the user's lines stay", async () => {
    const { top, commit } = await committed('data');
    top.write({ [HOOK]: OLD });
    expect(commit('--allow-empty')).toMatchObject({ exit: 0, all: expect.stringMatching(/Updated the check.*own/s) });
    expect(top.read(HOOK)).toBe(`#!/bin/sh\n${hookBlock('data/')}echo own\n`);
  });

  test('is replaced by a build, if the dataset has moved already', async () => {
    const { top, commit } = await committed('data');
    top.write({ [HOOK]: OLD }).git('mv', 'data', 'corpus');
    expect((await top.sub('corpus').append(GPL).run('build')).stderr).toContain('Updated the check');
    expect(commit('-a')).toMatchObject(REFUSED);
  });
});

test.each([
  ['lefthook.yml', '', (config) => Object.keys(config['pre-commit'].commands)],
  ['.pre-commit-config.yaml', 'repos: []\n', (config) => config.repos.map(({ hooks }) => hooks[0].name)],
])('the check in %s fails until `hook install` moves it too', async (file, text, checks) => {
  const { top, folder } = await committed('data', { [file]: text });
  await top.sub('other', dataset([record(1)]).contents()).ok('hook', 'install');
  top.git('mv', 'data', 'corpus');
  expect((await folder.failure('check', '--staged')).message).toContain('`datasheet hook install` in its new folder');
  await top.sub('corpus').ok('hook', 'install');
  expect(checks(parse(top.read(file)))).toEqual(['datasheet other/', 'datasheet corpus/']);
});
