import { expect, test } from 'vitest';
import { dataset, record } from '../support/folder.ts';

test('a published list of projects is reported while the miner holds some out', async () => {
  const config = 'promises: { heldOut: held.jsonl }\nmine: { heldOut: 0.2, projects: [a/x] }\n';
  const folder = dataset([record(1)], config, { 'p.txt': 'a/x' });
  expect((await folder.json('build')).codes).toContain('held-out-published');
  folder.replace('datasheet.yaml', '[a/x]', './p.txt');
  expect((await folder.json('build')).codes).not.toContain('held-out-published');
  expect((await folder.commit().json('check', '--staged')).findings).toContainEqual(
    expect.objectContaining({ code: 'held-out-published', message: expect.stringContaining('list of projects') }),
  );
});
