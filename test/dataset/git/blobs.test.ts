import { expect, test } from 'vitest';
import { isUntouchedSinceAdded } from '../../../src/dataset/git/blobs.ts';
import { Folder } from '../../support/folder.ts';

test('a large file counts as untouched only while git sees the same blob in it', async () => {
  const text = `${'x'.repeat(1023)}\n`.repeat(1 << 14);
  const folder = new Folder({ 'data/a.jsonl': text }).commit();
  const id = folder.git('rev-parse', 'HEAD:data/a.jsonl').trim();
  const isUntouched = () => isUntouchedSinceAdded(folder.path('data/a.jsonl'), id);
  expect(await isUntouched()).toBe(true);

  folder.write({ 'data/a.jsonl': text.replace('x', 'y') });
  expect(await isUntouched()).toBe(false);
  for (const flag of ['assume-unchanged', 'skip-worktree']) {
    folder.git('update-index', `--${flag}`, 'data/a.jsonl');
    expect(await isUntouched(), flag).toBe(false);
    folder.git('update-index', `--no-${flag}`, 'data/a.jsonl');
  }
  folder.git('add', '--all');
  expect(await isUntouched()).toBe(false);
});
