import { expect, test, vi } from 'vitest';
import { Folder } from '../../support/folder.ts';
import { servedDataset } from '../../support/served.ts';

test('a refusal that may be throttling replaces no caveat, even offline afterwards, and stores no verdict', async () => {
  const { upstream, server, folder } = await servedDataset(['a/x'], '  texts: false\n');
  await folder.ok('audit', ...upstream.flags);
  const before = folder.contents();
  server.fault = () => 401;
  expect((await folder.failure('audit')).message).toMatch(/either .* throttling.* Its caveats are kept/);
  expect((await folder.failure('audit', '--offline')).message).toContain('not in the cache');
  expect((await folder.json('verify', '--record', '--no-sandbox')).results).toMatchObject([{ verdict: 'SKIP' }]);
  expect(folder.contents()).toEqual(before);

  await folder.delete('caveats.jsonl').ok('audit');
  await folder.ok('audit', '--offline');
  expect(JSON.parse(folder.read('caveats.jsonl')).flags).toEqual(['unreachable']);
});

test('the projects that an audit gives up on are counted', async () => {
  vi.stubEnv('XDG_CACHE_HOME', new Folder().root);
  const { server, records, folder } = await servedDataset();
  server.fault = () => ({ status: 429, headers: { 'retry-after': '300' } });
  const many = Array.from({ length: 20 }, (_, id) => ({ ...records[0], id, repo: `a/x${id}` }));
  const { message } = await folder.write({ 'oracles.jsonl': many }).failure('audit');
  expect(message).toMatch(/^20 projects could not be audited, of which \d+ were not tried/);
  expect(folder.has('caveats.jsonl')).toBe(false);
});
