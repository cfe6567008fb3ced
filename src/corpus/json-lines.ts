import { DatasheetError, messageOf } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import { type Fields, isFields, type Value } from '../model/record.ts';
import { decode } from '../model/text.ts';
import { betweenLines, readLines } from './lines.ts';
import { type Format, MOST_LEVELS, type Piece, tooDeep } from './piece.ts';

export const jsonLines: Format = { read, between: betweenLines, isJson: true };

async function* read(chunks: AsyncIterable<Uint8Array>, file: string): AsyncIterable<Piece[]> {
  for await (const lines of readLines(chunks, file)) {
    for (const piece of lines) {
      const position = { file, line: piece.line };
      const text = decode(piece.bytes, position).trim();
      if (text !== '') piece.fields = parseRecord(text, position);
    }
    yield lines;
  }
}

function parseRecord(text: string, position: Position): Fields {
  let value: Value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new DatasheetError('bad-input', whyNotJson(text, error), position);
  }
  if (!isFields(value)) {
    throw new DatasheetError(
      'bad-input',
      'This is not a record. Each one must be a JSON object, such as {"id": "a"}.',
      position,
    );
  }
  if (isDeeperThan(value, MOST_LEVELS)) throw tooDeep(position);
  return value;
}

function whyNotJson(text: string, error: unknown): string {
  if (/^(<{7}|={7}|>{7})/.test(text))
    return 'This is a merge conflict marker. Resolve the conflict, keeping the records of both sides.';
  // V8 quotes the text round the fault, which could be part of an address.
  const cause = messageOf(error)
    .replace(/, (\.\.\.)?".*/s, '')
    .replace(/ in JSON| \(line .*/g, '');
  return `This line is not valid JSON (${cause}). Mend it: each line must hold one whole JSON object.`;
}

function isDeeperThan(value: Value, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}
