import { type Fields, isFields, type Value } from '../../records/record.ts';
import { NOT_UTF8 } from '../../text/decode.ts';
import { DatasheetError, messageOf } from '../../text/failure.ts';
import type { Position } from '../../text/position.ts';
import { MAX_LEVELS, MERGE_CONFLICT_MESSAGE, tooDeep } from '../piece.ts';
import { parseExactly } from './exact.ts';

/** Common mistakes in JSON, each with its message. The patterns are tested on the text with its strings emptied. */
const COMMON_MISTAKES: [RegExp, string][] = [
  [/^(<{7}|={7}|>{7})/m, MERGE_CONFLICT_MESSAGE],
  [/\0/, NOT_UTF8],
  [/^\{$/, 'This object runs over several lines. Put each record on one line, or make the file one array of records.'],
  [/^```/, 'This is a Markdown code fence, not valid JSON. Delete the line.'],
  [/^\s*(\/[/*]|#)/m, 'This is a comment, which is not valid JSON. Delete it.'],
  [
    /[:,[]\s*-?(NaN|Infinity)\b/,
    "NaN and Infinity are not valid JSON, though Python's json.dumps writes them. Write null instead.",
  ],
  [/[{,]\s*'|:\s*(None|True|False)\b/, 'This is Python, not valid JSON. Write the records with json.dumps.'],
  [/,\s*([}\]]|$)/, 'A comma with nothing after it is not valid JSON. Delete it, or complete the record.'],
  [/^\{.*\}\s*\{/, 'Two records share this line, which is not valid JSON Lines. Put a line break between them.'],
];

/** Parses one JSON record. An integer that a double cannot hold exactly becomes a bigint. */
export function parseRecord(text: string, position: Position): Fields {
  let value: Value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new DatasheetError('bad-input', whyNotJson(text, error), position);
  }
  if (!isFields(value)) throw notARecord(position);
  if (!hasRoundedInteger(value, MAX_LEVELS, position)) return value;
  // Two ids of 19 digits can round to one double, and would then count as duplicates.
  return parseExactly(text) as Fields;
}

export function notARecord(position: Position): DatasheetError {
  return new DatasheetError(
    'bad-input',
    'This is not a record. Each one must be a JSON object, such as {"id": "a"}.',
    position,
  );
}

function whyNotJson(text: string, error: unknown): string {
  const outsideStrings = text
    .slice(0, 1 << 20)
    .replace(/\\./g, '')
    .replace(/"[^"]*("|$)/g, '""');
  const known = COMMON_MISTAKES.find(([pattern]) => pattern.test(outsideStrings));
  if (known) return known[1];
  // V8's message quotes the text round the error. Drop the quotation, since it could hold part of an email address.
  const cause = messageOf(error)
    .replace(/, (\.\.\.)?".*/s, '')
    .replace(/ in JSON| \(line .*/g, '');
  return `This record is not valid JSON (${cause}). Mend it.`;
}

/**
 * Whether a value holds a number so large that `JSON.parse` may have rounded it. Also throws if the value is nested too
 * deep, since this walks all of it anyway.
 */
function hasRoundedInteger(value: Value, levels: number, position: Position): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) throw tooDeep(position);
  let found = false;
  for (const item of Object.values(value))
    if (typeof item !== 'string' && hasRoundedInteger(item, levels - 1, position)) found = true;
  return found;
}
