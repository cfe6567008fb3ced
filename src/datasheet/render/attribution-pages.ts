import type { Root, Table } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { attributionPage, DOCUMENTS } from '../../dataset/config/output-files.ts';
import { withCommas } from '../../dataset/text/phrases.ts';
import { stringifyMarkdown } from './markdown/document.ts';
import { fileLink, plain, text } from './markdown/inline.ts';
import { table } from './markdown/table.ts';

/** GitHub stops rendering a Markdown file at about 500 KiB. */
const MAX_PAGE_BYTES = 400_000;
/** The bytes reserved on each page for its marker, title and table header. */
const MAX_HEAD_BYTES = 2000;

/** One page's rows of the attribution table, as Markdown, with the names of its first and last projects. */
interface Page {
  number: number;
  lines: string[];
  bytes: number;
  first: string;
  last: string;
}

/**
 * Returns the attribution's files by path, given the document as a tree (`root`) and as text (`whole`). If the text is too
 * large for GitHub to render, the table's rows move to numbered pages, and a list of those pages replaces the table.
 */
export function attributionPages(root: Root, whole: string): Map<string, string> {
  const tables = root.children.filter((node) => node.type === 'table');
  const [projects] = tables.sort((a, b) => b.children.length - a.children.length);
  if (!projects || Buffer.byteLength(whole) <= MAX_PAGE_BYTES) return new Map([[DOCUMENTS.attribution, whole]]);

  visit(projects, 'link', (link) => {
    if (!/^([a-z]+:|[/#])/i.test(link.url)) link.url = `../${link.url}`;
  });
  const lines = stringifyMarkdown({ type: 'root', children: [projects] }, false)
    .trimEnd()
    .split('\n');
  const pages = paginate(projects, lines.slice(2));
  const marker = root.children.find((node) => node.type === 'html')?.value;
  const pageText = (page: Page): string =>
    [
      `${marker}\n\n# Attribution, page ${page.number}\n`,
      `[${DOCUMENTS.attribution}](../${DOCUMENTS.attribution}) explains this table, and lists its other pages.\n`,
      ...lines.slice(0, 2),
      ...page.lines,
      '',
    ].join('\n');

  const children = root.children.map((node) => (node === projects ? pageList(pages) : node));
  return new Map([
    ...pages.map((page) => [attributionPage(page.number), pageText(page)] as const),
    [DOCUMENTS.attribution, stringifyMarkdown({ ...root, children }, false)],
  ]);
}

function paginate({ children: [, ...rows] }: Table, lines: string[]): Page[] {
  const pages: Page[] = [];
  for (const [index, line] of lines.entries()) {
    const name = textOf(rows[index]?.children[0]);
    const bytes = Buffer.byteLength(line) + 1;
    const page = pages.at(-1);
    if (page && page.bytes + bytes <= MAX_PAGE_BYTES - MAX_HEAD_BYTES) {
      page.lines.push(line);
      page.bytes += bytes;
      page.last = name;
    } else pages.push({ number: pages.length + 1, lines: [line], bytes, first: name, last: name });
  }
  return pages;
}

function pageList(pages: Page[]): Table {
  return table(pages, [
    { title: 'Page', cell: ({ number }) => [fileLink(attributionPage(number), `Page ${number}`)] },
    { title: 'From', cell: ({ first }) => plain(first) },
    { title: 'To', cell: ({ last }) => plain(last) },
    { title: 'Projects', isNumber: true, cell: ({ lines }) => [text(withCommas(lines.length))] },
  ]);
}
