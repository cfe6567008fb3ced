import type { Html, PhrasingContent, Table, TableRow } from 'mdast';

/** Words and marks that remark would leave as they are in a table's cell. */
const INERT_TEXT = /^(?!.*www\.)(?! (?!\())(?:[\dA-Za-z ,./()+©—-]|(?<=[\dA-Za-z])_(?=[\dA-Za-z]))+(?<! )$/i;
const INERT_URL = /^[\w:/.%~+-]+$/;

/**
 * An unpadded table as the text that remark would write. It tries some seventy patterns on each word and takes a
 * second for 8,000 rows, so `stringify` is given only the head and the rows that have something to escape.
 */
export function quickTable(table: Table, stringify: (table: Table) => string): Html {
  const [head, ...body] = table.children;
  const lines = body.map((row) => (row.children.length === head?.children.length ? inertRow(row) : undefined));
  const others = table.children.filter((_, index) => lines[index - 1] === undefined);
  const written = stringify({ ...table, children: others }).split('\n');
  let next = 2;
  return { type: 'html', value: [...written.slice(0, 2), ...lines.map((line) => line ?? written[next++])].join('\n') };
}

function inertRow(row: TableRow): string | undefined {
  let line = '|';
  for (const cell of row.children) {
    const parts = cell.children.map(inertNode);
    if (parts.length === 0 || parts.includes(undefined)) return undefined;
    line += ` ${parts.join('')} |`;
  }
  return line;
}

function inertNode(node: PhrasingContent): string | undefined {
  if (node.type === 'text') return INERT_TEXT.test(node.value) ? node.value : undefined;
  if (node.type === 'html') return node.value === '<br>' ? node.value : undefined;
  if (node.type !== 'link' || node.title || node.children.length !== 1 || !INERT_URL.test(node.url)) return undefined;
  const label = node.children[0]?.type === 'text' ? inertNode(node.children[0]) : undefined;
  // A link whose label is its address is written in another form.
  return label === undefined || node.url === `mailto:${label}` ? undefined : `[${label}](${node.url})`;
}
