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

test.each([
  ['figures', '--mirror .', '--mirror has no effect on `datasheet figures`.'],
  ['figures --json', '--strict', '--strict has no effect on `datasheet figures`.'],
  ['explain records', '--strict', '--strict has no effect on `datasheet explain`.'],
  ['init', '--offline', '--offline has no effect on `datasheet init`.'],
  ['init', '--no-cache', '--no-cache has no effect on `datasheet init`.'],
  ['diff HEAD', '--offline', '--offline has no effect on `datasheet diff`.'],
  ['hook install', '--no-cache', '--no-cache has no effect on `datasheet hook install`.'],
  ['check', '--offline', '--offline has no effect on `datasheet check`.'],
  ['--check', '--offline', '--offline has no effect on `datasheet build --check`.'],
  ['withhold --dry-run --offline', '--strict', '--strict has no effect on `datasheet withhold --dry-run`.'],
])('`%s` notes %s, and is otherwise the same', async (command, flag, note) => {
  const plain = await (await built()).run(...command.split(' '));
  const flagged = await (await built()).run(...`${command} ${flag}`.split(' '));
  expect(flagged).toMatchObject({ exit: plain.exit, stdout: plain.stdout, stderr: `note: ${note}\n${plain.stderr}` });
});

test.each(['build --offline --strict --no-cache --mirror .', 'check --strict --mirror .', 'figures --no-cache'])(
  '`%s` uses its flags, and has no note',
  async (command) => {
    expect((await (await built()).ok(...command.split(' '))).stderr).toBe('');
  },
);

test.each(['nowhere', 'oracles.jsonl', 'oracles.jsonl/below'])('an unused mirror at %s is mentioned', async (path) => {
  const { stderr } = await (await built()).ok('figures', '--mirror', path);
  expect(stderr).toBe(
    `note: --mirror has no effect on \`datasheet figures\`.\nnote: The mirror "${path}" is not a folder.\n`,
  );
});

test('a missing mirror is looked for from -C, and is mentioned once where it is needed', async () => {
  const folder = (await built()).write({ 'clones/.keep': '' });
  expect((await new Folder().ok('-C', folder.root, 'figures', '--mirror', 'clones')).stderr).not.toContain('folder');
  const { exit, stderr } = await folder.run('build', '--mirror', 'nowhere');
  expect([exit, stderr.match(/is not a folder/g).length]).toEqual([2, 1]);
});
