import type { PhrasingContent } from 'mdast';
import { asNumber } from '../../../../dataset/text/numbers.ts';
import { didYouMean, listed, quoted, ranges } from '../../../../dataset/text/phrases.ts';
import { formatCompact, formatNumber, formatPercent } from '../../../figures/format-numbers.ts';
import { LookupError } from '../../../figures/lookup.ts';
import { code, commaSeparated, plain, text } from '../../markdown/inline.ts';
import { inlineMarkdown } from '../../markdown/inline-markdown.ts';
import { asTexts, describe, wholeNumber } from '../arguments.ts';

export const NUMBER_FORMATS = ['number', 'compact', 'percent', 'share'] as const;
const FORMATS = [...NUMBER_FORMATS, 'ranges', 'code', 'markdown'] as const;
export type CellFormat = (typeof FORMATS)[number];

interface CellStyle {
  format?: CellFormat;
  /** The column's own `digits=`. */
  digits?: number;
  /** The table's `digits=`. It gives no decimals to a whole number. */
  tableDigits?: number;
}

/** Returns the error for an unknown `as=`, or undefined for a known one. */
export function formatProblem(name: string): string | undefined {
  if (FORMATS.includes(name as CellFormat)) return undefined;
  const hint = didYouMean(name, [...FORMATS]) || ` The formats are ${listed([...FORMATS])}.`;
  return `There is no format ${quoted(name)} for \`as=\`.${hint}`;
}

/** Makes a cell's content. Null, a figure without a value, is a dash. Undefined leaves the cell empty. */
export function formatCell(value: unknown, { format, digits, tableDigits }: CellStyle): PhrasingContent[] {
  if (value === undefined) return [];
  if (value === null || (format && Array.isArray(value) && value.length === 0)) return [text('—')];
  if (format === 'markdown') return markdownOf(value);
  if (format === 'code') return commaSeparated(asTexts(value).map(code));
  if (format === 'ranges') return plain(ranges([value].flat().map(wholeNumber)));
  if (format === undefined && typeof value !== 'number') return plain(listText(value));

  const number = cellNumber(value);
  if (format === 'compact') return plain(formatCompact(number, digits ?? tableDigits, digits !== undefined));
  if (format === 'percent' || format === 'share') return plain(formatPercent(number, digits ?? tableDigits));
  const decimals = format === 'number' ? tableDigits : tableDigits || 1;
  return plain(formatNumber(number, digits ?? (Number.isInteger(number) ? 0 : decimals)));
}

/** Reads a text, or each item of a list, as inline Markdown. */
export function markdownOf(value: unknown): PhrasingContent[] {
  return commaSeparated(asTexts(value).map(inlineMarkdown));
}

/** Returns a cell's number. A side table's column comes as a list of one text. */
export function cellNumber(value: unknown): number {
  const item = Array.isArray(value) && value.length === 1 ? value[0] : value;
  const number = asNumber(item);
  if (number !== undefined) return number;
  throw new LookupError(`This column's \`as=\` needs a number in each row, and one has ${describe(item)}.`);
}

function listText(value: unknown): string {
  const texts = asTexts(value);
  const numbers = Array.isArray(value) ? value.map(asNumber) : [undefined];
  return numbers.every((number) => Number.isInteger(number)) ? ranges(numbers as number[]) : texts.join(', ');
}
