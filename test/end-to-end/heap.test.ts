import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN, dataset } from '../support/folder.ts';

test('a figure that outgrows the heap is refused, with the limit', async () => {
  const records = Array.from({ length: 1000 }, (_, id) => ({
    id,
    words: Array.from({ length: 600 }, (_, index) => `word-${id}-${index}`),
  }));
  const { root } = dataset(records, 'custom:\n  words: { distinct: record.words }\n');
  const env = { NODE_OPTIONS: '--max-old-space-size=40' };
  const { exitCode, stderr } = await execa('node', [BIN, 'figures'], { cwd: root, env, reject: false });
  expect(stderr).toMatch(/`custom\.words\.distinct` has too many .* 40 MB.*--max-old-space-size=160/s);
  expect(exitCode).toBe(2);
});
