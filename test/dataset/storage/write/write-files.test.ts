import { chmodSync, mkdtempSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../../src/dataset/storage/write/write-files.ts';
import { Folder } from '../../../support/folder.ts';

/** Makes `name` in `folder` a link to a new folder on another file system, and returns that. */
function linkElsewhere(folder, name, files = {}) {
  const outside = new Folder(files, mkdtempSync('/dev/shm/datasheet-test-'));
  onTestFinished(() => rmSync(outside.root, { recursive: true }));
  expect(statSync(outside.root).dev).not.toBe(statSync(folder.root).dev);
  symlinkSync(outside.root, folder.path(name));
  return outside;
}

test.skipIf(process.platform === 'win32')('only a new file takes the given permissions', async () => {
  const folder = new Folder({ old: 'a' });
  chmodSync(folder.path('old'), 0o600);
  const changes = ['old', 'new'].map((file) => ({ file, content: 'b', mode: 0o755 }));
  await writeFiles(folder.root, changes);
  expect(changes.map(({ file }) => statSync(folder.path(file)).mode & 0o777)).toEqual([0o600, 0o755]);
});

describe.runIf(process.platform === 'linux')('a folder on another file system', () => {
  const before = { 'a/gone': '1', 'b/changed': '2' };
  const changes = [
    { file: 'out/a/gone', delete: true },
    { file: 'out/b/changed', content: '3' },
    { file: 'out/c/new', content: '4' },
  ];

  test('is written, and nothing else is left in it', async () => {
    const folder = new Folder();
    const outside = linkElsewhere(folder, 'out', before);
    await writeFiles(folder.root, changes);
    expect(outside.contents()).toEqual({ 'b/changed': '3', 'c/new': '4' });
    expect([readdirSync(folder.root), readdirSync(outside.root).sort()]).toEqual([['out'], ['b', 'c']]);
  });

  test('is restored if a later change fails', async () => {
    const folder = new Folder({ 'taken/file': '' });
    const outside = linkElsewhere(folder, 'out', before);
    await expect(writeFiles(folder.root, [...changes, { file: 'taken', content: '' }])).rejects.toMatchObject({
      code: 'in-the-way',
    });
    expect(outside.contents()).toEqual(before);
    expect(readdirSync(outside.root).sort()).toEqual(['a', 'b']);
  });
});
