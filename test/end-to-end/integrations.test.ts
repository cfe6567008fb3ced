import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { dataset, Folder, record } from '../support/folder.ts';
import { withCommand } from '../support/hooked.ts';

async function staleInSubfolder(files = {}) {
  const top = Object.assign(new Folder(files), { env: withCommand() });
  const folder = top.sub('data', dataset([record(1)]).contents());
  await top.ok('-C', 'data', 'build');
  top.commit();
  folder.append(record(2)).git('add', '-A');
  return { top, folder, sh: (...args) => execa('sh', args, { cwd: top.root, env: top.env, reject: false }) };
}

test('under husky the check goes into its script, and comes out again', async () => {
  const { top, folder, sh } = await staleInSubfolder({
    '.husky/pre-commit': 'echo ours\n',
    '.husky/_/pre-commit': 'Generated.',
  });
  top.git('config', 'core.hooksPath', '.husky/_');
  await folder.ok('hook', 'install');
  expect((await sh('-e', '.husky/pre-commit')).exitCode).toBe(1);
  await folder.ok('hook', 'uninstall');
  expect([top.read('.husky/pre-commit'), top.read('.husky/_/pre-commit')]).toEqual(['echo ours\n', 'Generated.']);
});

test.each([
  '# Ours\npre-commit:\n  commands:\n    lint:\n      run: lint {staged_files}\n',
  'pre-push:\n  parallel: true\n',
])('under lefthook it goes into the config, and comes out again (%#)', async (config) => {
  const { top, folder, sh } = await staleInSubfolder({ 'lefthook.yml': config });
  await folder.ok('hook', 'install');
  expect((await sh('-c', parse(top.read('lefthook.yml'))['pre-commit'].commands['datasheet data/'].run)).exitCode).toBe(
    1,
  );
  expect(top.has('.git/hooks/pre-commit')).toBe(false);
  await folder.ok('hook', 'uninstall');
  expect(top.read('lefthook.yml')).toBe(config);
});

test("the Action's job annotates, sums up, and leaves a patch that mends the pull request", async () => {
  const { top } = await staleInSubfolder();
  const [checkout, runner] = [new Folder(), new Folder()];
  checkout.git('clone', '-q', '--depth=1', `file://${top.commit().root}`, '.');
  const env = {
    GITHUB_ACTIONS: 'true',
    GITHUB_ACTION_PATH: process.cwd(),
    GITHUB_WORKSPACE: checkout.root,
    GITHUB_OUTPUT: runner.path('output'),
    GITHUB_STEP_SUMMARY: runner.path('summary'),
    RUNNER_TEMP: runner.root,
    DATASHEET_BASE: top.git('rev-parse', 'HEAD~'),
  };
  const { exitCode, stdout } = await execa('bash', [`${process.cwd()}/scripts/action.sh`], {
    cwd: checkout.path('data'),
    env,
    reject: false,
  });
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('::error file=data/DATASHEET.md,line=5')]);
  expect(runner.read('summary')).toMatch(/\| `records` +\| +1 \| +2 \|/);

  top.git('apply', /^patch=(.*)/.exec(runner.read('output'))[1]);
  await top.ok('-C', 'data', 'check');
});
