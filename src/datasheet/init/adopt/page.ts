import type { Root } from 'mdast';
import { parseMarkdown } from '../../render/markdown/document.ts';
import { markerPairs } from '../../render/markers.ts';
import { historyFinder } from '../../render/typed-numbers/find/history.ts';
import { type TypedNumber, typedNumbers } from '../../render/typed-numbers/find/numbers.ts';
import { type PageText, pageText } from '../../render/typed-numbers/find/page-text.ts';
import { proseOf, STAND_IN } from '../../render/typed-numbers/prose.ts';
import { contains, type Span } from '../../render/typed-numbers/statements.ts';
import { type TypedTable, typedTables } from '../../render/typed-numbers/tables.ts';

export interface OriginalPage {
  file: string;
  text: string;
  /** Whether the page stays where it is and gets markers, rather than becoming answers.md. */
  isEmbedded: boolean;
  /** True for a translation that was adopted earlier. It shows what its twin's numbers mean, and is not changed. */
  isReadOnly?: boolean;
}

/** A page that is being adopted. */
export interface Page extends OriginalPage {
  byteOrderMark: string;
  /** The text that the offsets refer to. It has no byte-order mark, and is a valid template unless the page is embedded. */
  source: string;
  /** `source` with letters in place of the markers that it already has. */
  markdown: string;
  root: Root;
  headings: PageText['headings'];
  /** The pairs of markers that the page already has, each with the paths that its template names. */
  markers: (Span & { paths: string[][] })[];
  numbers: TypedNumber[];
  tables: TypedTable[];
  isHistory: ReturnType<typeof historyFinder>;
}

/** A part of the page, and the template that takes its place. */
export interface Replacement extends Span {
  template: string;
  /** The figure that the template prints. */
  path: string[];
}

export function readPage(original: OriginalPage): Page {
  const { file, isEmbedded } = original;
  const [, byteOrderMark = '', body = ''] = /^(\uFEFF?)(.*)$/s.exec(original.text) ?? [];
  const source = isEmbedded ? body : body.replaceAll('{{', '\\{{');
  const markers = (isEmbedded ? markerPairs(file, source) : []).map(({ start, end, template }) => ({
    start,
    end,
    paths: proseOf(template).names.map(({ path }) => path),
  }));
  const markdown = markers.reduce(withStandIns, source);
  const root = parseMarkdown(markdown);
  const text = pageText(root, markdown);
  const isHistory = historyFinder(file, markdown, text);
  const tables = typedTables(root).filter(
    (table) => !isHistory(table.start) && !markers.some(({ start }) => contains(table, start)),
  );
  const numbers = typedNumbers(root, markdown, text);
  const { headings } = text;
  return { ...original, byteOrderMark, source, markdown, root, headings, markers, numbers, tables, isHistory };
}

/** Hides a pair of markers that the page already has, without changing any offset. */
function withStandIns(text: string, { start, end }: Span): string {
  return text.slice(0, start) + text.slice(start, end).replace(/[^\r\n]/g, STAND_IN) + text.slice(end);
}
