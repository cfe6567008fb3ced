import type { Value } from '../../../dataset/records/record.ts';
import type { Kind } from '../../../dataset/storage/formats/file-contents.ts';

const MAX_DATE_LENGTH = 48;
const CLOCK = '([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d)?';
const ISO_DATE = new RegExp(`^\\d{4}-\\d\\d-\\d\\d([T ]${CLOCK}(Z|[+-]\\d\\d:?\\d\\d)?)?$`);
const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?';
/** How a date starts in the other usual forms: 2024/3/14, 14.3.2024, 2024-03, Thu Mar 14 and 14 March 2024. */
const LOOSE_DATE = new RegExp(
  `^(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d{4}-\\d\\d$|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|([a-z]{3,9},? )?(\\d\\d? ${MONTH}|${MONTH} +\\d\\d?\\b).*\\d{4})`,
  'i',
);

export function kindOf(value: Value): Kind {
  if (typeof value === 'string') return textKind(value);
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'float';
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? 'bigInteger' : 'hugeInteger';
  if (typeof value === 'boolean') return 'boolean';
  if (value === null) return 'null';
  return Array.isArray(value) ? 'list' : 'object';
}

/** Reads a CSV cell as the value that it spells. A number with a leading zero, such as a postcode, stays text. */
export function cellValue(cell: string): Value {
  if (cell === '') return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(cell)) return /^t/i.test(cell);
  if (/^-?(0|[1-9]\d*)$/.test(cell)) return Number.isSafeInteger(Number(cell)) ? Number(cell) : BigInt(cell);
  return /^-?(0|[1-9]\d*)\.\d+(e[+-]?\d+)?$/i.test(cell) ? Number(cell) : cell;
}

function textKind(text: string): Kind {
  if (text === '') return 'blank';
  if (text.length > MAX_DATE_LENGTH) return 'text';
  if (/^\d+$/.test(text)) return 'digits';
  if (!LOOSE_DATE.test(text)) return 'text';
  if (/^\d{4}-\d\d-\d\d/.test(text) && !isRealDay(text.slice(0, 10))) return 'text';
  if (ISO_DATE.test(text)) return 'date';
  // `Date.parse` reads the month first, so a date that starts with its day is tried the other way round too.
  const swapped = text.replace(/^(\d\d?)[-/.](\d\d?)[-/.]/, '$2/$1/');
  return Number.isNaN(Date.parse(text)) && Number.isNaN(Date.parse(swapped)) ? 'text' : 'looseDate';
}

function isRealDay(day: string): boolean {
  return !day.startsWith('0000') && new Date(day).getUTCDate() === Number(day.slice(8));
}
