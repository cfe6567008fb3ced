import type { Fields, Value } from '../../../dataset/records/record.ts';
import { maskAddresses } from '../../../dataset/text/addresses.ts';
import { counted } from '../../../dataset/text/phrases.ts';

interface Limits {
  /** The most UTF-16 units of a string. */
  length: number;
  /** The most items of a list. */
  items: number;
  /** The most fields of a nested object. */
  fields: number;
  /** How many levels of lists and objects are shown inside the record. */
  depth: number;
}

const MAX_LINES = 60;
const MAX_RECORD_FIELDS = 40;
const MAX_NAME_LENGTH = 80;
const MAX_ONE_LINE_LIST = 80;
/** A record is shown under the first of these that keeps it within `MAX_LINES`. The last always does. */
const LIMITS: Limits[] = [
  { length: 160, items: 3, fields: 12, depth: 4 },
  { length: 120, items: 2, fields: 6, depth: 2 },
  { length: 120, items: 1, fields: 3, depth: 1 },
  { length: 120, items: 0, fields: 0, depth: 0 },
];

/** One character as a reader sees it. `Intl.Segmenter` is not used, because its rules differ between Node releases. */
const CHARACTER = /\p{Regional_Indicator}{2}|.(?:[\p{M}\p{Emoji_Modifier}]|\u200D.?)*/gsu;
/** Characters that hide or reorder text, and the start of a comment, which could be taken for a marker. */
const UNSAFE =
  /[\p{Cc}\p{Bidi_Control}\p{Noncharacter_Code_Point}\u200B\u2028\u2029\u2060\uFEFF\u{E0000}-\u{E007F}]|<(?=!--)/gu;

/** Writes a record as indented JSON that is short enough to read, with its email addresses masked. */
export function excerptOf(record: Fields): string {
  let text = '';
  for (const limits of LIMITS) {
    text = writeValue(record, limits, 0);
    if (text.split('\n').length <= MAX_LINES) break;
  }
  return text;
}

function writeValue(value: Value, limits: Limits, depth: number): string {
  if (typeof value === 'string') return writeString(value, limits.length);
  if (typeof value !== 'object' || value === null) return String(value);
  const isTooDeep = depth > limits.depth;
  const write = (item: Value): string => writeValue(item, limits, depth + 1);

  if (Array.isArray(value)) {
    const lines = value.slice(0, isTooDeep ? 0 : limits.items).map(write);
    if (lines.length < value.length) lines.push(leftOut(value.length, lines.length, 'item'));
    const oneLine = `[${lines.join(', ')}]`;
    return oneLine.length <= MAX_ONE_LINE_LIST && !oneLine.includes('\n') ? oneLine : `[${indented(lines)}]`;
  }
  const fields = Object.entries(value);
  const limit = depth === 0 ? MAX_RECORD_FIELDS : limits.fields;
  const shown = fields.slice(0, isTooDeep ? 0 : limit);
  const lines = shown.map(([name, item]) => `${writeString(name, MAX_NAME_LENGTH)}: ${write(item)}`);
  if (shown.length < fields.length) lines.push(`"…": ${leftOut(fields.length, shown.length, 'field')}`);
  return `{${shown.length === 0 ? lines.join('') : indented(lines)}}`;
}

function leftOut(total: number, shown: number, noun: string): string {
  return `"… ${counted(total - shown, shown > 0 ? `more ${noun}` : noun)}"`;
}

function indented(lines: string[]): string {
  return `${`\n${lines.join(',\n')}`.replaceAll('\n', '\n  ')}\n`;
}

/** Masks before cutting, since an address that is cut in two would no longer be recognised. */
function writeString(text: string, length: number): string {
  return JSON.stringify(cut(maskAddresses(text), length)).replace(UNSAFE, (character) =>
    character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  // The slice reaches just far enough to show whether a character goes on past `length`.
  const last = [...text.slice(0, length + 4).matchAll(CHARACTER)].findLast(({ index }) => index <= length);
  return `${text.slice(0, last?.index)}…`;
}
