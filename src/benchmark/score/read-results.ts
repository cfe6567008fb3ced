import { roleByName } from '../../dataset/config/usual-names.ts';
import { type GivenFile, openGivenFile, type Row } from '../../dataset/corpus/given-file.ts';
import { parseExactly } from '../../dataset/corpus/json/exact.ts';
import { storageOf } from '../../dataset/corpus/open.ts';
import { tidied } from '../../dataset/corpus/roles.ts';
import type { Source } from '../../dataset/git/source.ts';
import { type Fields, isFields, type Value } from '../../dataset/records/record.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { type GradedRecord, gradedRecords } from '../../dataset/storage/formats/run-report.ts';
import { decode, withLf } from '../../dataset/text/decode.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import type { ListKind } from './list-column.ts';
import { type RecordResult, readTable, type TableSettings } from './result-table.ts';

/** The lists in a report of SWE-bench's harness whose ids were tried and not solved. */
const UNSOLVED_LISTS = ['unresolved_ids', 'error_ids', 'empty_patch_ids', 'unresolved'];

export interface Results {
  file: string;
  /** The sha256 of the file. */
  digest: string;
  /** What the results list. Undefined if they are outcomes. */
  lists: ListKind | undefined;
  byId: Map<string, RecordResult>;
  /** For a report of `grade`: the records that it is about, by id. */
  graded: Map<string, GradedRecord[]>;
  /** For a report of `grade`: what the answers were. */
  answers: 'fixes' | 'tests' | undefined;
}

/**
 * Reads a system's results: a list of the solved ids, a table with an id and an outcome or a list, or a report of `grade` or of
 * SWE-bench's harness. Every form is first made into rows, so that one rule decides what an outcome is.
 */
export async function readResults(source: Source, file: string, settings: TableSettings): Promise<Results> {
  const given = await openGivenFile(source, file, "the system's results");
  const text = storageOf(file).kind === 'parquet' ? undefined : withLf(decode(given.bytes, { file }));
  const json = text !== undefined && /^\s*[[{]/.test(text) && parseStored(text) ? parseExactly(text) : undefined;
  const graded = groupBy(gradedRecords(file, json), ({ id }) => id);
  const kind = isFields(json) && json.kind === 'tests' ? 'tests' : 'fixes';
  const answers = graded.size > 0 ? kind : undefined;

  const position = { file, line: 1 };
  const rows =
    jsonRows(json)?.map((fields) => ({ fields, position })) ??
    (text === undefined ? undefined : idLines(text, file, settings.idColumn)) ??
    (await tableRows(given, file, text ?? '', json));
  const table = readTable(rows, settings);
  const results = byId(table.results);
  const skipped = isFields(json) ? idsIn(json.skipped_ids).map(tidied) : [];
  for (const id of skipped) results.set(id, { id, isSolved: undefined, isSkipped: true, position });

  if ([...results.values()].some((result) => answerOf(result) !== undefined))
    return { file, digest: sha256(given.bytes), lists: table.lists, byId: results, graded, answers };
  const message =
    skipped.length > 0
      ? 'Every answer in this report was skipped, so there is nothing to score. Mend what kept them from being graded, and grade them again.'
      : 'This file has no result. Check that the run finished. If the system solved nothing, give its ids with `resolved` set to false.';
  throw new DatasheetError('bad-input', message, { file });
}

function tableRows({ readRows }: GivenFile, file: string, text: string, json: unknown): Promise<Row[]> {
  if (isKeyedById(json)) return readRows('json', { jsonRecords: 'byId' });
  // Any table that is not JSON is read as CSV, whose separator the reader finds.
  return readRows(storageOf(file).kind ?? (/^\s*[[{]/.test(text) ? 'jsonl' : 'csv'), {});
}

function idsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.map(String) : [];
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
  const listOf = (ids: unknown, fields: Fields): Fields[] => idsIn(ids).map((id) => ({ id, ...fields }));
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
    if (!earlier || answerOf(earlier) === undefined) found.set(result.id, result);
    else if ((answerOf(result) ?? answerOf(earlier)) !== answerOf(earlier)) {
      const [other, remedy] = result.items
        ? ['another list', 'Give each id one list, and each']
        : ['the opposite outcome', 'Give each'];
      const message = `${quoted(result.id)} has ${other} at ${showPlace(earlier.position)}. ${remedy} run a file of its own.`;
      throw new DatasheetError('bad-input', message, result.position);
    }
  }
  return found;
}

function answerOf({ isSolved, items }: RecordResult): boolean | string | undefined {
  return isSolved ?? items?.join('\n');
}
