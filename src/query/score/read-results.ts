import { buffer } from 'node:stream/consumers';
import type { Config } from '../../config/config.ts';
import { roleByName } from '../../config/usual-names.ts';
import { decompressed } from '../../corpus/compression.ts';
import { parseExactly } from '../../corpus/exact-json.ts';
import { eachPiece, readStored, storageOf } from '../../corpus/open.ts';
import { tidied } from '../../corpus/roles.ts';
import { DatasheetError } from '../../model/failure.ts';
import { quoted } from '../../model/phrases.ts';
import { showPlace } from '../../model/position.ts';
import { isFields, type Value } from '../../model/record.ts';
import { decode, withLf } from '../../model/text.ts';
import type { Source } from '../../source/source.ts';
import { parseStored } from '../../stored/json.ts';
import { type Result, readOutcome, readTable } from './result-table.ts';

/** The lists in a report of SWE-bench's harness whose ids were tried and not solved. */
const UNSOLVED_LISTS = ['unresolved_ids', 'error_ids', 'empty_patch_ids', 'unresolved'];

/**
 * Reads a system's results, by id: a list of the solved ids, a table with an id and an outcome, or a report of
 * SWE-bench's harness. `idColumn` is where the corpus has its ids.
 */
export async function readResults(
  source: Source,
  file: string,
  config: Config,
  idColumn: string | undefined,
): Promise<Map<string, Result>> {
  const stored = await source.open(file);
  if (!stored)
    throw new DatasheetError('bad-usage', "There is no such file. Give the path of the system's results.", { file });
  const { kind, compression } = storageOf(file);
  const text =
    kind === 'parquet'
      ? undefined
      : withLf(decode(await buffer(compression ? decompressed(stored, compression, file) : stored), { file }));
  const results = text === undefined ? undefined : readWithoutTable(text, file, idColumn);
  if (results) return byId(results);

  const isKeyed = text !== undefined && isKeyedById(parseStored(text));
  // The corpus reader goes by a file's ending. Any table that is not JSON is read as CSV, whose separator it finds.
  const jsonEnding = isKeyed ? '.json' : '.jsonl';
  const name = kind || compression ? file : file + (/^\s*[[{]/.test(text ?? '') ? jsonEnding : '.csv');
  const rows: Parameters<typeof readTable>[0] = [];
  try {
    const opened = await readStored(source, name, stored, isKeyed ? { jsonRecords: 'byId' } : {});
    for await (const { fields, line, item } of eachPiece(opened))
      if (fields) rows.push({ fields, position: { file, line, item } });
  } catch (error) {
    throw error instanceof DatasheetError
      ? new DatasheetError(error.code, error.message, { file, line: error.line })
      : error;
  }
  return byId(readTable(rows, config, idColumn));
}

/** Reads the forms that are no table of rows. Returns undefined for a table. */
function readWithoutTable(text: string, file: string, idColumn: string | undefined): Result[] | undefined {
  if (/^\s*[[{]/.test(text)) return readJsonIds(parseStored(text) && parseExactly(text), file);
  const lines = text.split('\n').map((line, index) => ({ id: unquoted(line), position: { file, line: index + 1 } }));
  const [first, ...rest] = lines.filter(({ id }) => id !== '');
  if (!first) return [];
  const isIdName = (name: string): boolean => name === idColumn || roleByName(name) === 'id';
  // A title or a comment may stand above a table, so every line is looked at.
  const isRow = ({ id: line }: { id: string }): boolean => {
    const cells = line.split(/[,;\t|]/).map(unquoted);
    return /^[[{]/.test(line) || (cells.length > 1 && (storageOf(file).kind !== undefined || cells.some(isIdName)));
  };
  if (lines.some(isRow)) return undefined;
  return (isIdName(first.id) ? rest : [first, ...rest]).map((line) => ({ ...line, isSolved: true }));
}

function readJsonIds(json: unknown, file: string): Result[] | undefined {
  const isPlain = (value: unknown): boolean => typeof value !== 'object' || value === null;
  const listOf = (ids: unknown, isSolved: boolean): Result[] =>
    (Array.isArray(ids) ? ids : []).map((id) => ({ id: tidied(String(id)), isSolved, position: { file, line: 1 } }));
  if (Array.isArray(json)) return json.every(isPlain) ? listOf(json, true) : undefined;
  if (!isFields(json)) return undefined;

  const solved = [json.resolved_ids, json.resolved].find(Array.isArray);
  if (solved) return [...listOf(solved, true), ...UNSOLVED_LISTS.flatMap((name) => listOf(json[name], false))];
  const entries = Object.entries<Value>(json);
  if (entries.some(([key, value]) => roleByName(key) === 'id' || !isPlain(value))) return undefined;
  const position = { file, line: 1 };
  return entries.map(([id, outcome]) => ({ id: tidied(id), isSolved: readOutcome(outcome, id, position), position }));
}

function isKeyedById(json: unknown): boolean {
  const isRow = (value: unknown): boolean =>
    isFields(value) && Object.keys(value).some((name) => /^(resolved|solved|passed)$/.test(name));
  return isFields(json) && Object.values(json).every(isRow);
}

function unquoted(cell: string): string {
  return tidied(cell).replace(/^"([^"]*)"$/, '$1');
}

/** A repeated result counts once. Results that disagree are refused, since no one of them is the system's score. */
function byId(results: Result[]): Map<string, Result> {
  const found = new Map<string, Result>();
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
