import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';

const recipes = readFileSync('docs/cookbook.md', 'utf8').split(/^## /m).slice(1);

test.each(recipes.map((recipe) => [recipe.split('\n')[0], recipe]))('%s', async (_, recipe) => {
  const { 'DATASHEET.md': expected, ...files } = Object.fromEntries(
    [...recipe.matchAll(/^```\w+ (\S+)\n(.*?)^```$/gms)].map(([, name, text]) => [name, text]),
  );
  const folder = new Folder(files);
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toContain(expected);
});
