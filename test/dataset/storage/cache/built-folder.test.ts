import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { builtFolder } from '../../../../src/dataset/storage/cache/built-folder.ts';
import { Folder } from '../../../support/folder.ts';

test('a folder is built once, in its final place, and again after it is deleted', async () => {
  const path = new Folder().path('kind/key');
  const built = [];
  const get = () => builtFolder(path, async (folder) => built.push(folder));
  const folders = [...(await Promise.all([get(), get()])), await get()];
  expect(folders).toEqual(Array(3).fill(built[0]));
  rmSync(built[0], { recursive: true });
  expect([folders[0], await get()]).toEqual(built);
});

test('a build that fails leaves nothing, and is tried again', async () => {
  const cache = new Folder();
  const failing = () => Promise.reject(new Error('no compiler'));
  await expect(builtFolder(cache.path('key'), failing)).rejects.toThrow('no compiler');
  expect(readdirSync(cache.root)).toEqual([]);
  await builtFolder(cache.path('key'), async (folder) => new Folder({ made: 'x' }, folder));
  expect(cache.read('key/made')).toBe('x');
});

test("if another command finishes the same build first, that command's folder is used", async () => {
  const cache = new Folder();
  const folder = await builtFolder(cache.path('key'), async () => {
    mkdirSync(cache.path('theirs'));
    symlinkSync('theirs', cache.path('key'));
  });
  expect([folder, readdirSync(cache.root)]).toEqual([cache.path('theirs'), ['key', 'theirs']]);
});
