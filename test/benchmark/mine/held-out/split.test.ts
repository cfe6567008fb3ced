import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { addKnownRecord, noKnownRecords } from '../../../../src/benchmark/mine/corpus/known-records.ts';
import { createSalt } from '../../../../src/benchmark/mine/held-out/salt.ts';
import { heldOutSplit, type SplitInput } from '../../../../src/benchmark/mine/held-out/split.ts';
import { parseConfig } from '../../../../src/dataset/config/config.ts';
import { corpusFiles } from '../../../../src/dataset/corpus/files.ts';
import { workTree } from '../../../../src/dataset/git/work-tree.ts';
import { Decisions } from '../../../../src/dataset/storage/formats/decisions.ts';
import { findCorpus } from '../../../../src/datasheet/init/find-corpus.ts';
import { Folder, record } from '../../../support/folder.ts';

const NAMES = Array.from({ length: 200 }, (_, index) => `owner/p${index}`);
const SALT = { '.mining/salt.json': JSON.stringify({ format: 1, salt: 'ab'.repeat(32) }) };

const settings = (share: number, projects = 'projects.txt', file = 'held.jsonl'): string =>
  `mine: { heldOut: ${share}, projects: ${projects} }\npromises: { heldOut: '${file}' }\n`;

async function split(
  { root }: Folder,
  config: string,
  more: Partial<SplitInput> = {},
): Promise<{ held: string[]; notes: string }> {
  const notes: string[] = [];
  const sides = await heldOutSplit({
    root,
    config: parseConfig(config),
    known: noKnownRecords(),
    decisions: new Decisions(),
    usesConfigProjects: true,
    dryRun: false,
    onNote: (note) => notes.push(note),
    ...more,
  });
  return {
    held: NAMES.filter((name) => sides.isHeldOut({ name: name.toUpperCase(), url: '' })),
    notes: notes.join('\n'),
  };
}

test('a stored salt holds out the projects whose HMAC is in the lowest share', async () => {
  const firstByte = (name: string): number =>
    createHmac('sha256', Buffer.alloc(32, 0xab)).update(name).digest().readUInt8();
  const folder = new Folder(SALT);
  expect((await split(folder, settings(0.25))).held).toEqual(NAMES.filter((name) => firstByte(name) < 64));
  expect((await split(folder, settings(0.5))).held).toEqual(NAMES.filter((name) => firstByte(name) < 128));
});

test('each dataset has its own salt, which is made once even by two commands together', async () => {
  const folder = new Folder();
  const [first, second] = await Promise.all([createSalt(folder.root), createSalt(folder.root)]);
  expect(second).toEqual(first);
  expect(folder.list()).toEqual(['.mining/.gitignore', '.mining/salt.json']);
  expect(await createSalt(new Folder().root)).not.toEqual(first);
});

test('a project with records stays on its side, without the salt or a share', async () => {
  const sides = { known: noKnownRecords() };
  addKnownRecord(sides.known, { project: 'owner/p0', keys: [], commits: [] }, 'corpus');
  addKnownRecord(sides.known, { project: 'owner/p1', keys: [], commits: [] }, 'held-out');
  const folder = new Folder();
  expect(await split(folder, settings(0), sides)).toEqual({
    held: ['owner/p1'],
    notes: '',
  });
  expect(folder.list()).toEqual([]);
  expect(await split(folder, settings(1), sides)).toEqual({
    held: NAMES.slice(1),
    notes: expect.stringContaining('salt.json is missing'),
  });
});

test('a damaged or newer salt is an error, and is left alone', async () => {
  for (const [text, message] of [
    ['', 'damaged'],
    ['{"format":1,"salt":"ab"}', 'damaged'],
    ['{"format":2}', 'Upgrade'],
  ]) {
    const folder = new Folder({ '.mining/salt.json': text });
    await expect(split(folder, settings(0.2))).rejects.toThrow(message);
    expect(folder.read('.mining/salt.json')).toBe(text);
  }
});

test('a dry run writes nothing, and says that its choice is not the real one', async () => {
  const folder = new Folder();
  expect((await split(folder, settings(0.2), { dryRun: true })).notes).toContain('no salt yet');
  expect(folder.list()).toEqual([]);
});

test.each([
  ['mine: { heldOut: 0.2 }', 'Add `promises: { heldOut'],
  [settings(0.2, 'p.txt', 'held.jsonl.gz'), 'plain .jsonl'],
  [settings(0.2, '[a/x]'), 'Move them to a file'],
  [`${settings(0.2)}corpus: { test: ['*.jsonl'] }`, 'read as public records'],
])('a share is refused with the config %j', async (config, remedy) => {
  const folder = new Folder();
  await expect(split(folder, config)).rejects.toThrow(remedy);
  expect(folder.list()).toEqual([]);
});

test('the private files are ignored once, even before the folder is a repository', async () => {
  const folder = new Folder({ '.gitignore': 'a\r\nb', 'projects.txt': 'a/x', 'held [1].jsonl': '' });
  const config = settings(0.2, 'projects.txt', 'held [1].jsonl');
  expect((await split(folder, config)).notes).toContain('Added projects.txt to .gitignore');
  expect((await split(folder, config)).notes).toBe('');
  expect(folder.read('.gitignore')).toBe('a\r\nb\r\n/held \\[1].jsonl\r\n/projects.txt\r\n');
  expect(folder.commit().git('ls-files')).toBe('.gitignore');
});

test('in a repository, a tracked file is an error, and git decides what is already ignored', async () => {
  const repository = new Folder({ '.gitignore': 'held.*\n', 'projects.txt': 'a/x', 'data/a': '' }).commit();
  const [folder, config] = [repository.sub('data'), settings(0.2, '../projects.txt')];
  await expect(split(folder, config)).rejects.toThrow('git rm --cached ../projects.txt');
  repository.git('rm', '--cached', 'projects.txt');
  await split(folder, config);
  expect(repository.read('.gitignore')).toBe('held.*\n/projects.txt\n');
  expect(repository.git('ls-files', '--others', '--exclude-standard')).toBe('');
});

test('neither a glob nor `init` takes the private folder for records', async () => {
  const { root } = new Folder({ 'a.jsonl': [record(1)], '.mining/a.jsonl': [record(2)] });
  expect(await corpusFiles(workTree(root), parseConfig("corpus: '{.*/,}*.jsonl'"))).toEqual([{ path: 'a.jsonl' }]);
  expect(await findCorpus(root)).toBe('a.jsonl');
});
