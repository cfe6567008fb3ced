import { roleByName } from '../../dataset/config/usual-names.ts';
import { openGivenFile, type Row } from '../../dataset/corpus/given-file.ts';
import { parseExactly } from '../../dataset/corpus/json/exact.ts';
import { storageOf } from '../../dataset/corpus/open.ts';
import { tidied } from '../../dataset/corpus/roles.ts';
import type { Source } from '../../dataset/git/source.ts';
import { type Fields, isFields, type Value } from '../../dataset/records/record.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { decode, withLf } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { type RecordResult, readTable, type TableSettings } from './result-table.ts';

/** The lists in a report of SWE-bench's harness whose ids were tried and not solved. */
const UNSOLVED_LISTS = ['unresolved_ids', 'error_ids', 'empty_patch_ids', 'unresolved'];

/**
 * Reads a system's results, by id: a list of the solved ids, a table with an id and an outcome, or a report of
 * SWE-bench's harness. Every form is first made into rows, so that one rule decides what an outcome is.
 */
export async function readResults(
  source: Source,
  file: string,
  settings: TableSettings,
): Promise<Map<string, RecordResult>> {
  const results = readTable(await readRows(source, file, settings.idColumn), settings);
  if (results.some(({ isSolved }) => isSolved !== undefined)) return byId(results);
  throw new DatasheetError(
    'bad-input',
    'This file has no result. Check that the run finished. If the system solved nothing, give its ids with `resolved` set to false.',
    { file },
  );
}

async function readRows(source: Source, file: string, idColumn: string | undefined): Promise<Row[]> {
  const given = await openGivenFile(source, file, "the system's results");
  const { kind } = storageOf(file);
  if (kind === 'parquet') return given.readRows(kind, {});
  const text = withLf(decode(given.bytes, { file }));
  // Any table that is not JSON is read as CSV, whose separator the reader finds.
  if (!/^\s*[[{]/.test(text)) return idLines(text, file, idColumn) ?? given.readRows(kind ?? 'csv', {});

  const json = parseStored(text);
  const rows = jsonRows(json && parseExactly(text))?.map((fields) => ({ fields, position: { file, line: 1 } }));
  if (rows) return rows;
  return isKeyedById(json) ? given.readRows('json', { jsonRecords: 'byId' }) : given.readRows(kind ?? 'jsonl', {});
}

/** Reads a text that has one id on each line. Returns undefined for a table. */
function idLines(text: string, file: string, idColumn: string | undefined): Row[] | undefined {
  const lines = text
    .split('\n')
    .map((line, index) => ({ fields: { id: unquoted(line) }, position: { file, line: index + 1 } }))
    .filter(({ fields }) => fields.id !== '');
  const isIdName = (name = ''): boolean => name === idColumn || roleByName(name) === 'id';
  // A title or a comment may stand above a table, so every line is looked at.
  const isRow = (line: string): boolean => {
    const cells = line.split(/[,;\t|]/).map(unquoted);
    return /^[[{]/.test(line) || (cells.length > 1 && (storageOf(file).kind !== undefined || cells.some(isIdName)));
  };
  if (lines.some(({ fields }) => isRow(fields.id))) return undefined;
  return lines.slice(isIdName(lines[0]?.fields.id) ? 1 : 0);
}

/** Reads a JSON list of ids, a report, or an object from ids to outcomes. Returns undefined for a table. */
function jsonRows(json: unknown): Fields[] | undefined {
  const isPlain = (value: unknown): boolean => typeof value !== 'object' || value === null;
  const listOf = (ids: unknown, fields: Fields): Fields[] =>
    (Array.isArray(ids) ? ids : []).map((id) => ({ id: String(id), ...fields }));
  if (Array.isArray(json)) return json.every(isPlain) ? listOf(json, {}) : undefined;
  if (!isFields(json)) return undefined;

  const solved = [json.resolved_ids, json.resolved].find(Array.isArray);
  const unsolved = UNSOLVED_LISTS.flatMap((name) => listOf(json[name], { resolved: false }));
  if (solved) return [...listOf(solved, { resolved: true }), ...unsolved];
  const entries = Object.entries<Value>(json);
  if (entries.some(([key, value]) => roleByName(key) === 'id' || !isPlain(value))) return undefined;
  // Numbers alone may be exit codes, so only true or false shows that the values are outcomes.
  const column = entries.some(([, value]) => typeof value === 'boolean') ? 'resolved' : 'value';
  return entries.map(([id, value]) => ({ id, [column]: value }));
}

function isKeyedById(json: unknown): boolean {
  return isFields(json) && Object.entries(json).every(([key, value]) => isFields(value) && roleByName(key) !== 'id');
}

function unquoted(cell: string): string {
  return tidied(cell).replace(/^"([^"]*)"$/, '$1');
}

/** A repeated result counts once. Results that disagree are refused, since no one of them is the system's score. */
function byId(results: RecordResult[]): Map<string, RecordResult> {
  const found = new Map<string, RecordResult>();
  for (const result of results) {
    const earlier = found.get(result.id);
    if (earlier?.isSolved === undefined) found.set(result.id, result);
    else if (result.isSolved === !earlier.isSolved) {
      const message = `${quoted(result.id)} has the opposite outcome at ${showPlace(earlier.position)}. Score one run at a time.`;
      throw new DatasheetError('bad-input', message, result.position);
    }
  }
  return found;
}
