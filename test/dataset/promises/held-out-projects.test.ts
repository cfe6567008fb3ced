import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

test.each([
  ['{ heldOut: 0.2, projects: [a/x] }', ['held-out-published']],
  ['{ projects: [a/x, Secret/Place] }', ['held-out-published']],
  ['{ projects: [a/x] }', []],
])('a list in the config that gives away a held-out project is an error: %s', async (mine, codes) => {
  const config = `promises: { heldOut: held.jsonl }\nmine: ${mine}\n`;
  const folder = dataset([record(1)], config, { 'held.jsonl': [{ repo: 'secret/place' }] });
  expect(await folder.json('build')).toMatchObject({ exit: codes.length, codes });
});
