import type { JsonRecords } from '../../config/schema.ts';
import { KEY_FIELD } from '../../records/record.ts';
import { DatasheetError } from '../../text/failure.ts';
import { quoted } from '../../text/phrases.ts';
import type { FileFormat, JsonShape, Piece } from '../piece.ts';
import { jsonArray } from './array.ts';
import type { JsonDocument } from './document.ts';
import { lineFinder, type Member, membersAt, skipSpaces } from './members.ts';
import { parseRecord } from './record.ts';
import { columnRecords, splitRecords } from './table.ts';
import { isSplitTable } from './table-detect.ts';

const [OPEN_OBJECT, OPEN_ARRAY] = [123, 91];

/** Records inside an object are separated by commas, as those of an array are. */
const commaSeparated: FileFormat = { between: jsonArray.between, isJson: true };

interface ObjectRecords {
  pieces: Piece[];
  shape: JsonShape;
  /** Absent where the records cannot be written back. */
  format?: FileFormat;
}

/** Reads the records of a file that is one JSON object. `where` is any value of `jsonRecords` except `one`. */
export function objectRecords(document: JsonDocument, where: JsonRecords): ObjectRecords {
  const { bytes, object } = document;
  if (where === 'byColumn') {
    if (isSplitTable(object)) return { pieces: splitRecords(document, object), shape: { kind: 'other', path: [] } };
    const kind = Object.values(object).some(Array.isArray) ? 'other' : 'columns';
    return { pieces: columnRecords(document), shape: { kind, path: [] } };
  }
  const fields =
    where === 'byId'
      ? [{ path: [], open: document.start }]
      : [...new Set([where].flat())].map((name) => findField(document, name));
  const [only] = fields;
  if (!only || fields.length > 1) {
    const records = fields
      .toSorted((a, b) => a.open - b.open)
      .flatMap(({ open }) => piecesAt(document, open).filter((piece) => piece.fields));
    return {
      pieces: records.map((piece, index) => ({ ...piece, item: index + 1 })),
      shape: { kind: 'other', path: [] },
    };
  }
  const kind = bytes[only.open] === OPEN_ARRAY ? 'list' : 'keyed';
  return { pieces: piecesAt(document, only.open), shape: { kind, path: only.path }, format: commaSeparated };
}

/**
 * Finds the field called `name`, or else follows `name` as a dotted path. `open` is the offset of the field's value.
 */
function findField({ bytes, start, position }: JsonDocument, name: string): { path: string[]; open: number } {
  const path: string[] = [];
  let open = start;
  let rest = name.replace(/^\$\./, '');
  const badInput = (message: string): DatasheetError =>
    new DatasheetError('bad-input', message, { ...position, line: lineFinder(bytes)(open) });
  do {
    const members: Member[] = bytes[open] === OPEN_OBJECT ? membersAt(bytes, open, position) : [];
    const found = members.find(({ key }) => key === rest) ?? members.find(({ key }) => rest.startsWith(`${key}.`));
    if (found?.key === undefined) {
      const remedy = `Correct it, or give each file its own value, as in \`jsonRecords: { "data/*.json": bugs }\`.`;
      throw badInput(`This file has no field ${quoted(name)}, which \`jsonRecords\` names. ${remedy}`);
    }
    open = found.valueStart;
    if (members.filter(({ key }) => key === found.key).length > 1)
      throw badInput(`Two fields are named ${quoted(found.key)}. Join their records in one.`);
    path.push(found.key);
    rest = rest.slice(found.key.length + 1);
  } while (rest !== '');
  if (bytes[open] === OPEN_OBJECT || bytes[open] === OPEN_ARRAY) return { path, open };
  throw badInput(`${quoted(name)} is one value, so it cannot hold the records. Correct \`jsonRecords\`.`);
}

/**
 * Cuts the whole file into pieces: the head up to the bracket at `open`, each record inside the brackets, and the tail.
 */
function piecesAt({ bytes, position }: JsonDocument, open: number): Piece[] {
  const lineOf = lineFinder(bytes);
  const members = membersAt(bytes, open, position);
  const pieces: Piece[] = [{ line: 1, bytes: bytes.subarray(0, open + 1), frame: 'head' }];
  let from = open + 1;
  for (const [index, { key, start, valueStart, end }] of members.entries()) {
    const line = lineOf(start);
    const place = { line, ...(index > 0 && line === pieces.at(-1)?.line && { item: index + 1 }) };
    const record = parseRecord(bytes.toString('utf8', valueStart, end), { ...position, ...place });
    if (key !== undefined && Object.hasOwn(record, KEY_FIELD) && record[KEY_FIELD] !== key) {
      const message = `This record has a field "${KEY_FIELD}", which is the name that its key is given. Rename the field.`;
      throw new DatasheetError('bad-input', message, { ...position, ...place });
    }
    const isLast = index === members.length - 1;
    const to = isLast ? end : skipSpaces(bytes, end);
    const fields = key === undefined ? record : { [KEY_FIELD]: key, ...record };
    pieces.push({ ...place, bytes: bytes.subarray(from, to), fields });
    from = isLast ? to : to + 1;
  }
  pieces.push({ line: lineOf(from), bytes: bytes.subarray(from), frame: 'tail' });
  return pieces;
}
