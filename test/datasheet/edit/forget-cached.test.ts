import { expect, test } from 'vitest';
import { languageCache } from '../../../src/dataset/storage/cache/folders.ts';
import { dataset, Folder, record } from '../../support/folder.ts';

test("a takedown deletes every language's builds of projects, and keeps its packages", async () => {
  const cache = new Folder({ 'projects/1/built': '', 'packages/1/kept': '' }, languageCache('made-up'));
  await dataset([record(1), record(2, { repo: 'other/gadget' })]).ok('remove', 'acme', '--offline');
  expect(cache.list()).toEqual(['packages/1/kept']);
});
