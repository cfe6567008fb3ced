import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN, Folder } from '../support/folder.ts';

// `## Uses` is a heading inside a recipe's own datasheet.
const recipes = readFileSync('docs/cookbook.md', 'utf8')
  .split(/^## (?!Uses$)/m)
  .slice(1);

test.each(recipes.map((recipe) => [recipe.split('\n')[0], recipe]))('%s', async (_, recipe) => {
  const blocks = Array.from(recipe.matchAll(/^```\w+ (\S+)\n(.*?)^```$/gms), ([, name, text]) => [name, text]);
  const [output, expected] = blocks.pop();
  const folder = new Folder(Object.fromEntries(blocks));
  const commands = /^```sh\n(.*?)^```$/ms.exec(recipe)?.[1];
  if (commands) await execa('sh', ['-ec', `datasheet() { node "$0" "$@"; }\n${commands}`, BIN], { cwd: folder.root });
  await folder.ok('build', '--strict');
  expect(folder.read(output)).toContain(expected);
});
