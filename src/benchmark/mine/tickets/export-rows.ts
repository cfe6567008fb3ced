import type { Config } from '../../../dataset/config/config.ts';
import type { JsonRecords } from '../../../dataset/config/schema.ts';
import { jsonRecordsFor } from '../../../dataset/corpus/json/settings.ts';
import { eachPiece, type OpenFile, readStored, storageOf } from '../../../dataset/corpus/open.ts';
import { fieldValue } from '../../../dataset/corpus/roles.ts';
import { workTree } from '../../../dataset/git/work-tree.ts';
import { type Fields, isFields } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { readTicketTable } from './export-table.ts';

export interface TicketRow {
  fields: Fields;
  position: Position;
}

/** Where an API's answer lists its tickets: Jira, Bugzilla, GitHub's search, and the GraphQL of Linear, GitHub and GitLab. */
const TICKET_LISTS = [
  'issues',
  'bugs',
  'items',
  'tickets',
  'data.issues.nodes',
  'data.repository.issues.nodes',
  'data.project.issues.nodes',
];

/** Reads an export as one row for each ticket. `isTicket` tells a ticket from a JSON object that holds tickets. */
export async function exportRows(
  root: string,
  file: string,
  config: Config,
  isTicket: (fields: Fields) => boolean,
): Promise<TicketRow[]> {
  const source = workTree(root);
  const stored = await source.open(file);
  if (!stored)
    throw new DatasheetError('bad-usage', "There is no such file. Give the path of the tracker's export.", { file });
  const { kind } = storageOf(file);
  if (kind === 'csv' || kind === 'tsv' || kind === 'tab') return rowsOf(await readTicketTable(stored, file), file);

  const read = async (jsonRecords?: JsonRecords): Promise<TicketRow[]> =>
    rowsOf(await readStored(source, file, stored, { jsonRecords }), file);
  // A `jsonRecords` that names no file describes the corpus, and not the export.
  const isByFile = typeof config.jsonRecords === 'object' && !Array.isArray(config.jsonRecords);
  const configured = isByFile ? jsonRecordsFor(file, config) : undefined;
  if (configured) return read(configured);

  const rows = await read('one');
  const [first] = rows;
  if (!first) return rows;
  const list = TICKET_LISTS.find((name) => Array.isArray(fieldValue(first.fields, name)));
  if (list === undefined) return rows.length === 1 && !isTicket(first.fields) ? read().catch(asUnclearList) : rows;
  // Reading a single answer again, as a list, gives each ticket its own line number.
  const pages = rows.length === 1 && kind === 'json' ? await read(list) : rows;
  return pages.flatMap((page) => {
    const tickets = fieldValue(page.fields, list);
    return Array.isArray(tickets) ? tickets.filter(isFields).map((fields) => ({ ...page, fields })) : page;
  });
}

/** Rewords the corpus reader's error, whose remedy would change how the corpus is read. */
function asUnclearList(error: unknown): never {
  if (!(error instanceof DatasheetError) || !error.message.includes('`jsonRecords`')) throw error;
  const message = `This file is one object, and does not show where its tickets are. Save them as a JSON array, or name their field in datasheet.yaml, as in \`jsonRecords: { ${error.file}: FIELD }\`.`;
  throw new DatasheetError('bad-input', message, error);
}

async function rowsOf(opened: OpenFile, file: string): Promise<TicketRow[]> {
  const rows: TicketRow[] = [];
  for await (const { fields, line, item } of eachPiece(opened))
    if (fields) rows.push({ fields, position: { file, line, item } });
  return rows;
}
