import type { Config } from '../../../dataset/config/config.ts';
import { fieldValue } from '../../../dataset/corpus/roles.ts';
import { type Fields, normalizedName } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { listed, quoted } from '../../../dataset/text/phrases.ts';
import { type Position, showPlace } from '../../../dataset/text/position.ts';
import { exportRows, type TicketRow } from './export-rows.ts';

export interface Ticket {
  id: string;
  title: string;
  /** Absent if the export has no text for it. */
  body?: string;
}

/**
 * The names that trackers give each column, best first. The id that people write in commits comes before the
 * tracker's internal one, which Jira calls "Issue id", and GitHub, GitLab and Linear call `id`.
 */
const COLUMN_NAMES: Record<keyof Ticket, string[]> = {
  id: [
    ...['issue key', 'work item key', 'ticket key', 'key', 'identifier'],
    ...['iid', 'number', 'issue number', 'ticket number'],
    ...['issue id', 'bug id', 'ticket id', 'id', 'ticket', 'issue', '#'],
  ],
  title: ['title', 'summary', 'fields.summary', 'short_desc', 'subject'],
  body: ['body', 'description', 'fields.description'],
};

/** Reads the tickets of a tracker's export, which may be in any corpus format. A ticket that is repeated counts once. */
export async function readTickets(root: string, file: string, config: Config): Promise<Ticket[]> {
  const seen = new Map<string, { ticket: Ticket; position: Position }>();
  for (const row of await exportRows(root, file, config, (fields) => findColumn(fields, 'title') !== undefined)) {
    const ticket = { id: plainId(readCell(row, 'id')), title: readCell(row, 'title'), ...bodyOf(row) };
    const earlier = seen.get(ticket.id.toLowerCase());
    if (!earlier) seen.set(ticket.id.toLowerCase(), { ticket, position: row.position });
    else if (earlier.ticket.title !== ticket.title) {
      const message = `The ticket ${quoted(ticket.id)} has another title at ${showPlace(earlier.position)}. Delete one of the two, or export one project's tickets at a time.`;
      throw new DatasheetError('bad-input', message, row.position);
    }
  }
  if (seen.size === 0) throw new DatasheetError('bad-input', 'This file has no tickets. Export them again.', { file });
  return Array.from(seen.values(), ({ ticket }) => ticket);
}

function findColumn(fields: Fields, part: keyof Ticket): string | undefined {
  const keys = Object.keys(fields);
  const normalized = keys.map(normalizedName);
  for (const name of COLUMN_NAMES[part]) {
    const column = keys[normalized.indexOf(normalizedName(name))] ?? name;
    if (fieldValue(fields, column) !== undefined) return column;
  }
  return undefined;
}

function bodyOf({ fields }: TicketRow): Pick<Ticket, 'body'> {
  const column = findColumn(fields, 'body');
  const body = column && fieldValue(fields, column);
  return body && typeof body === 'string' ? { body } : {};
}

function readCell({ fields, position }: TicketRow, part: keyof Ticket): string {
  const column = findColumn(fields, part);
  if (column === undefined) {
    const columns = listed(Object.keys(fields).map(quoted), { limit: 8 }) || 'none';
    const message = `No column holds the ticket's ${part}. Export it too, or rename its column to "${part}". The columns here are ${columns}.`;
    throw new DatasheetError('bad-input', message, position);
  }
  const value = fieldValue(fields, column) ?? '';
  const text = typeof value === 'object' ? undefined : String(value).trim();
  if (text) return text;
  const fault = text === undefined ? 'holds a list or an object' : 'is empty';
  const message = `${quoted(column)} ${fault}. Put the ticket's ${part} there, or delete the ticket.`;
  throw new DatasheetError('bad-input', message, position);
}

/** Reduces a number to its digits, where a person or a spreadsheet wrote it as `#1234`, `1,234` or `1234.0`. */
function plainId(cell: string): string {
  const id = cell.replace(/\p{Cf}/gu, '').trim();
  const [, digits] = /^#?(\d+|\d{1,3}(?:[,.'’\s]\d{3})+)(?:[.,]00?)?$/.exec(id) ?? [];
  return digits?.replace(/\D/g, '').replace(/^0+\B/, '') ?? id;
}
