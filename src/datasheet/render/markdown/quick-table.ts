import type { Html, PhrasingContent, Table, TableRow } from 'mdast';

/** Matches text that remark would write in a table cell without escaping anything. */
const SAFE_TEXT = /^(?!.*www\.)(?! (?!\())(?:[\dA-Za-z ,./()+©—-]|(?<=[\dA-Za-z])_(?=[\dA-Za-z]))+(?<! )$/i;
const SAFE_URL = /^[\w:/.%~+-]+$/;

/**
 * Writes an unpadded table exactly as remark would, but faster. remark tries some seventy patterns on each word and takes
 * a second for 8,000 rows, so only the header and the rows that may need escaping are passed to `stringify`.
 */
export function quickTable(table: Table, stringify: (table: Table) => string): Html {
  const [head, ...body] = table.children;
  const lines = body.map((row) => (row.children.length === head?.children.length ? safeRow(row) : undefined));
  const others = table.children.filter((_, index) => lines[index - 1] === undefined);
  const written = stringify({ ...table, children: others }).split('\n');
  let next = 2;
  return { type: 'html', value: [...written.slice(0, 2), ...lines.map((line) => line ?? written[next++])].join('\n') };
}

/** Returns a row's Markdown, or undefined if the row may need escaping. */
function safeRow(row: TableRow): string | undefined {
  let line = '|';
  for (const cell of row.children) {
    const parts = cell.children.map(safeNode);
    if (parts.length === 0 || parts.includes(undefined)) return undefined;
    line += ` ${parts.join('')} |`;
  }
  return line;
}

function safeNode(node: PhrasingContent): string | undefined {
  if (node.type === 'text') return SAFE_TEXT.test(node.value) ? node.value : undefined;
  if (node.type === 'html') return node.value === '<br>' ? node.value : undefined;
  if (node.type !== 'link' || node.title || node.children.length !== 1 || !SAFE_URL.test(node.url)) return undefined;
  const label = node.children[0]?.type === 'text' ? safeNode(node.children[0]) : undefined;
  // remark writes a link whose label is its own address as `<address>`, so leave that case to it.
  return label === undefined || node.url === `mailto:${label}` ? undefined : `[${label}](${node.url})`;
}
