import { expect, test } from 'vitest';
import { sha256 } from '../../../../src/dataset/text/digest.ts';
import { dataset, jsonLines, record } from '../../../support/folder.ts';

const pointer = (content) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(content)}\nsize ${content.length}\n`;
const FILES = {
  'data/1.jsonl': jsonLines([record(1)]),
  'data/2.jsonl': jsonLines([record(2)]).replace('\n', '\r\n'),
  'sets/a.csv': 'id\r\nr1\r\n',
  'sets/b.csv': 'id\nr2\n',
};
const POINTERS = Object.fromEntries(Object.entries(FILES).map(([path, content]) => [path, pointer(content)]));
const CONFIG = 'external: true\ncorpus: data/*.jsonl\nsets: { easy: { corpus: sets/*.csv, subset: true } }';

async function built() {
  const folder = dataset([], CONFIG, FILES);
  await folder.ok('build');
  return folder;
}

async function drifted(folder, ...flags) {
  const { findings, exit } = await folder.json('check', '--strict', ...flags);
  const files = findings.filter(({ code }) => code === 'drift').map(({ file }) => file);
  expect(exit).toBe(files.length > 0 ? 1 : 0);
  return files;
}

test('pointers to the counted files pass, whatever their line ends', async () => {
  const folder = (await built()).write(POINTERS).commit();
  expect(await drifted(folder)).toEqual([]);
  expect(await drifted(folder, '--staged')).toEqual([]);
  expect(await drifted(folder.write(FILES), '--staged')).toEqual([]);
});

test.each([
  ['a changed pointer', 'data/1.jsonl', pointer('other')],
  ['a new pointer', 'data/3.jsonl', pointer('other')],
  ["a set's changed pointer", 'sets/a.csv', pointer('other')],
  ['a changed set that is there in full', 'sets/b.csv', 'id\nr1\nr2\n'],
])('%s is drift', async (_, file, content) => {
  const folder = (await built()).write({ ...POINTERS, [file]: content });
  expect(await drifted(folder)).toEqual([file]);
  expect((await folder.json('build')).exit).toBe(1);
  expect((await folder.failure('figures')).file).toBe(file);
});

test('a deleted pointer is drift', async () => {
  expect(await drifted((await built()).write(POINTERS).delete('data/2.jsonl'))).toEqual(['data/2.jsonl']);
});

test('a staged pointer is compared, whether or not the counted files are on the disk', async () => {
  const folder = (await built())
    .write({ ...POINTERS, 'data/1.jsonl': pointer('one'), 'data/2.jsonl': pointer('two') })
    .commit();
  expect(await drifted(folder.write(POINTERS), '--staged')).toEqual(['data/1.jsonl', 'data/2.jsonl']);
  expect(await drifted(folder.write({ ...FILES }), '--staged')).toEqual(['data/1.jsonl', 'data/2.jsonl']);
});

test('one changed pointer is drift while the content of the others is at hand', async () => {
  const folder = (await built()).write({ ...POINTERS, 'data/1.jsonl': pointer('other') }).commit();
  expect(await drifted(folder.write(FILES), '--staged')).toEqual(['data/1.jsonl']);
});

test('line ends that git converts do not change the lock', async () => {
  const folder = (await built()).commit();
  await folder.ok('build');
  expect(await drifted(folder.write({ 'sets/b.csv': 'id\r\nr2\r\n' }))).toEqual([]);
});

test('a set that is partly downloaded is not counted', async () => {
  expect((await (await built()).delete('sets/b.csv').failure('build')).message).toContain('not all of the set "easy"');
});

test('a pointer stands for its content in a frozen file', async () => {
  const config = `promises: { frozen: { key.bin: "${sha256('key')}" } }`;
  const folder = dataset([record(1)], config, { 'key.bin': pointer('key') });
  await folder.ok('build');
  expect((await folder.write({ 'key.bin': pointer('other') }).json('build')).codes).toEqual(['frozen-changed']);
});
