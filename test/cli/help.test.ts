import { expect, test } from 'vitest';
import { dataset, Folder, record } from '../support/folder.ts';

async function built() {
  const folder = dataset([record(1)]);
  await folder.ok('build');
  return folder.commit();
}

test('the help leads with the four everyday commands, and ends with the options', async () => {
  const { stdout } = await new Folder().ok('--help');
  const [, , first, ...rest] = stdout.split('\n\n');
  expect(first.match(/(?<=^ {2})[a-z]+/gm)).toEqual(['init', 'build', 'check', 'hook']);
  expect(rest.slice(0, 5).map((section) => section.split('\n')[0])).toEqual([
    'Read the figures:',
    'Correct the corpus:',
    'Check records against their repositories:',
    'Other commands:',
    'Options:',
  ]);
});

test('a command accepts every global flag, and says nothing of those that it does not use', async () => {
  const folder = await built();
  const flags = ['--offline', '--strict', '--no-cache', '--mirror', '.', '--json'];
  for (const command of ['build', 'check', 'figures', 'diff HEAD', 'withhold --dry-run', 'hook uninstall'])
    expect((await folder.ok(...command.split(' '), ...flags)).stderr, command).toBe('');
});

test('a mirror is looked for from -C, and a missing one is refused where it is needed', async () => {
  const folder = (await built()).write({ 'clones/.keep': '' });
  await new Folder().ok('-C', folder.root, 'build', '--mirror', 'clones');
  const { exit, stderr } = await folder.run('build', '--mirror', 'nowhere');
  expect([exit, stderr.match(/is not a folder/g).length]).toEqual([2, 1]);
});
