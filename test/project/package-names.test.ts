import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const BY_NAME = /\b(?:p?npx|bunx|(?:p?npm|yarn) (?:install|i|add|exec|dlx))(?: -\S+)* (?:corpus-)?datasheet\b(?!-)/;

test("no message or page has a package manager download this tool's names, which are not ours on npm", () => {
  const files = ['src', 'docs', 'templates', 'scripts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => `${entry.parentPath}/${entry.name}`),
  );
  expect(['README.md', 'action.yml', ...files].filter((file) => BY_NAME.test(readFileSync(file, 'utf8')))).toEqual([]);
});
