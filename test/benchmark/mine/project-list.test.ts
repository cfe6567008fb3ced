import { expect, test } from 'vitest';
import { projectsToMine } from '../../../src/benchmark/mine/project-list.ts';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { Folder } from '../../support/folder.ts';

const list = (args: string[], config = '', files = {}): ReturnType<typeof projectsToMine> =>
  projectsToMine(args, parseConfig(config), new Folder(files).root);
const names = async (...input: Parameters<typeof list>): Promise<string[]> =>
  (await list(...input)).map(({ name }) => name);

test('a project on GitHub is the same however it is pasted', async () => {
  for (const typed of [
    'Acme/widget.js',
    'Acme/widget.js.git',
    ' Acme/widget.js/ ',
    'github.com/Acme/widget.js',
    'http://www.GitHub.com/Acme/widget.js/tree/main/src',
    'https://me:token@github.com/Acme/widget.js.git/',
    'https://github.com/Acme/widget.js?tab=readme#usage',
    'git+https://github.com/Acme/widget.js.git',
    'git@github.com:Acme/widget.js.git',
    'ssh://git@github.com/Acme/widget.js',
  ])
    expect(await list([typed]), typed).toEqual([{ name: 'Acme/widget.js', url: 'https://github.com/Acme/widget.js' }]);
});

test.each([
  ['https://gitlab.com/a/b/c/-/tree/main', 'gitlab.com/a/b/c', 'https://gitlab.com/a/b/c'],
  ['gitlab.com/a/tree/', 'gitlab.com/a/tree', 'https://gitlab.com/a/tree'],
  ['https://codeberg.org/a/b/src/branch/main', 'codeberg.org/a/b', 'https://codeberg.org/a/b'],
  ['http://me:pw@git.example.com:8080/a/b.git', 'git.example.com/a/b', 'http://git.example.com:8080/a/b.git'],
  ['git@git.example.com:a/b.git', 'git.example.com/a/b', 'git@git.example.com:a/b.git'],
  ['ssh://git:pw@git.example.com:22/a/b', 'git.example.com/a/b', 'ssh://git@git.example.com:22/a/b'],
  ['file:///srv/git/a/b.git', 'a/b', 'file:///srv/git/a/b.git'],
])('%s is the project %s', async (typed, name, url) => {
  expect(await list([typed], 'licenses: { protocols: [https, ssh] }')).toEqual([{ name, url }]);
});

test('arguments replace the config, and a project comes once, in the order given', async () => {
  const config = 'mine: { projects: [c/z, b/y] }';
  expect(await names([], config)).toEqual(['c/z', 'b/y']);
  expect(await names(['b/x', 'a/x', 'https://github.com/B/X'], config)).toEqual(['b/x', 'a/x']);
});

test('a file may have a byte-order mark, CRLF, comments and blank lines', async () => {
  const files = { 'p.txt': '\uFEFFb/x # the first\r\n\r\n  # a/no\r\nhttps://github.com/a/x#readme' };
  expect(await names([], 'mine: { projects: ./p.txt }', files)).toEqual(['b/x', 'a/x']);
});

test('text that is not a project is refused', async () => {
  for (const typed of ['widget', 'a/b c/d', 'a/..', 'a/b/c', 'https://github.com/acme', 'ext::sh', 'ftp://a.org/b'])
    await expect(list([typed]), typed).rejects.toThrow(`"${typed}" is not a project. Write one`);
  await expect(list(['../clones/widget'])).rejects.toThrow('--mirror DIR');
  await expect(list(['https://me:secret@github.com/acme'])).rejects.toThrow(/^Argument 1 is not a project/);
});

test('an error gives the line, and quotes no name while projects are held out', async () => {
  const files = { 'p.txt': 'a/x\n\nsecret\n' };
  await expect(list([], 'mine: { projects: p.txt }', files)).rejects.toMatchObject({
    file: 'p.txt',
    line: 3,
    message: expect.stringContaining('"secret"'),
  });
  await expect(list([], 'mine: { projects: p.txt, heldOut: 0.2 }', files)).rejects.toMatchObject({
    line: 3,
    message: expect.not.stringContaining('secret'),
  });
  await expect(list([], 'mine:\n  projects:\n    - a/x\n    - b')).rejects.toMatchObject({ line: 4 });
});

test('having no project is an error that shows an example', async () => {
  await expect(list([])).rejects.toThrow('datasheet mine OWNER/NAME');
  await expect(list([], 'mine: { projects: p.txt }', { 'p.txt': '# none\n' })).rejects.toThrow('lists no project');
  await expect(list([], 'mine: { projects: a/x }')).rejects.toThrow('projects: [OWNER/NAME]');
});

test('the settings have defaults, and the share is a number from 0 to 1', () => {
  expect(parseConfig('').mine).toEqual({ tests: 'changed', features: false, heldOut: 0 });
  expect(parseConfig('mine: { heldOut: .25 }').mine.heldOut).toBe(0.25);
  for (const share of ['20', '-0.1', '20%', 'true', 'held.jsonl', '""'])
    expect(() => parseConfig(`mine: { heldOut: ${share} }`), share).toThrow('must be a number from 0 to 1');
});
