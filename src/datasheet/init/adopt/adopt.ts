import type { Dataset } from '../../../dataset/open.ts';
import { isOn, type PromiseName } from '../../../dataset/promises/table.ts';
import type { Figures } from '../../../dataset/records/figures.ts';
import { figureName } from '../../../dataset/records/figures.ts';
import { parseMarkdown } from '../../render/markdown/document.ts';
import { CLOSING_MARKER, lineBefore, markerPairs, openingMarker, startsHtmlBlock } from '../../render/markers.ts';
import { STAND_IN } from '../../render/typed-numbers/prose.ts';
import type { Span } from '../../render/typed-numbers/statements.ts';
import { coveredBlocks } from './covered-blocks.ts';
import { type Page, placeNumbers, type Replacement } from './numbers.ts';
import { type AdoptedTables, adoptTables } from './tables.ts';

export interface Adoption extends Pick<AdoptedTables, 'custom'> {
  /** The text for answers.md, or the embedded page with its markers. The lines below are those of this text. */
  text: string;
  /** The numbers and dates that were replaced with a figure. */
  placed: { text: string; line: number; figure: string }[];
  /** The numbers and dates that were left as typed. `candidates` are the figures that have the same value. */
  unplaced: { text: string; line: number; candidates: string[] }[];
  /** The tables that now follow a figure's rows, each with the headings of the columns that are still as typed. */
  tables: { line: number; figure: string; typedColumns: string[] }[];
  /** The built-in blocks that the text already covers. */
  omit: string[];
}

export interface OriginalPage {
  file: string;
  text: string;
  /** Whether the page stays where it is and gets markers, rather than becoming answers.md. */
  isEmbedded: boolean;
}

/** A comment that starts a line would make that line raw HTML, so a space of no width goes before such a marker. */
const ZERO_WIDTH_SPACE = '&#8203;';

/** Makes a hand-written page follow the corpus, by replacing each table, number and date that is clearly one figure. */
export async function adopt(original: OriginalPage, figures: Figures, open: () => Promise<Dataset>): Promise<Adoption> {
  const { isEmbedded } = original;
  const [, bom = '', body = ''] = /^(\uFEFF?)(.*)$/s.exec(original.text) ?? [];
  const source = isEmbedded ? body : body.replaceAll('{{', '\\{{');
  const markers = isEmbedded ? markerPairs(original.file, source) : [];
  const markdown = markers.reduce(withStandIns, source);
  const page: Page = { markdown, root: parseMarkdown(markdown), isEmbedded, markers };

  const { tables, custom } = await adoptTables(page, figures, open);
  const { placed, unplaced } = placeNumbers(page, figures, tables);

  const { promises } = (await open()).config;
  // The block of a promise that is off prints nothing, and must print once the promise is switched on.
  const isPrinted = (block: string): boolean => !Object.hasOwn(promises, block) || isOn(promises[block as PromiseName]);

  const write = (replacement: Replacement): string =>
    isEmbedded
      ? inMarkers(
          replacement,
          source,
          tables.some((table) => table === replacement),
        )
      : replacement.template;
  let text = bom;
  let copiedUpTo = 0;
  const lines = new Map<Span, number>();
  for (const span of [...tables, ...placed, ...unplaced].sort((a, b) => a.start - b.start)) {
    text += source.slice(copiedUpTo, span.start);
    lines.set(span, text.split('\n').length);
    text += 'template' in span ? write(span) : source.slice(span.start, span.end);
    copiedUpTo = span.end;
  }
  const describe = (span: Span): { text: string; line: number } => ({
    text: source.slice(span.start, span.end),
    line: lines.get(span) ?? 1,
  });
  return {
    text: text + source.slice(copiedUpTo),
    placed: placed.sort((a, b) => a.start - b.start).map((span) => ({ ...describe(span), figure: span.template })),
    unplaced: unplaced
      .sort((a, b) => a.start - b.start)
      .map((span) => ({ ...describe(span), candidates: span.candidates })),
    tables: tables.map((table) => ({
      line: describe(table).line,
      figure: figureName(table.path),
      typedColumns: table.typedColumns,
    })),
    custom,
    omit: isEmbedded ? [] : coveredBlocks(page, figures, tables, placed).filter(isPrinted),
  };
}

/** Hides a pair of markers that the page already has, without changing any offset. */
function withStandIns(text: string, { start, end }: Span): string {
  return text.slice(0, start) + text.slice(start, end).replace(/[^\r\n]/g, STAND_IN) + text.slice(end);
}

/** Puts markers round the typed text, which stays until the first build refills them. */
function inMarkers({ start, end, template }: Replacement, page: string, isTable: boolean): string {
  const lineEnd = page.includes('\r\n') ? '\r\n' : '\n';
  const parts = [openingMarker(template.replaceAll('\n', lineEnd)), page.slice(start, end), CLOSING_MARKER];
  if (isTable) return parts.join(lineEnd + lineEnd);
  return (startsHtmlBlock(lineBefore(page, start)) ? ZERO_WIDTH_SPACE : '') + parts.join('');
}
