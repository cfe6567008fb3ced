import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { USUAL_NAMES } from '../../src/dataset/config/usual-names.ts';
import { ALL_PROMISES } from '../../src/dataset/promises/table.ts';
import { HELPERS } from '../../src/datasheet/render/template/helpers.ts';

const read = (path) => readFileSync(path, 'utf8');
const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];
/** The anchors that GitHub gives a page's headings. */
const anchorsIn = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
const notIn = (page, names) => names.filter((name) => !new RegExp(`[\`{(]${name}\\b`).test(read(page)));

test('the docs list every usual name, block and helper', () => {
  // A promise's block has the promise's name, which the generated reference lists.
  const unlisted = ['datasheet', 'attribution', ...ALL_PROMISES.map(({ name }) => name)];
  const blocks = readdirSync('templates/default')
    .map((name) => name.replace('.hbs', ''))
    .filter((name) => !unlisted.includes(name));
  expect(notIn('docs/corpus.md', Object.values(USUAL_NAMES).flat())).toEqual([]);
  expect(notIn('docs/templates.md', [...blocks, ...Object.keys(HELPERS)])).toEqual([]);
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const prose = read(page).replace(/^```.*?^```$|`[^`\n]*`/gms, '');
  const targets = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = targets.filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(path) || (anchor && !anchorsIn(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(pages)('no table cell in %s has more than 30 words', (page) => {
  const rows = read(page).match(/^\|.*/gm) ?? [];
  const cells = rows.flatMap((row) => row.split(/(?<!\\)\|/)).map((cell) => cell.trim());
  expect(cells.filter((cell) => cell.split(/\s+/).length > 30)).toEqual([]);
});

test('the README links to every page', () => {
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});
