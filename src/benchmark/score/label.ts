import { listOf } from '../../dataset/corpus/list-roles.ts';
import { tidied } from '../../dataset/corpus/roles.ts';
import type { Caveat } from '../../dataset/records/evidence.ts';
import { minedAs } from '../../dataset/records/mined.ts';
import type { Entry } from '../../dataset/records/record.ts';
import { foldedKey } from '../../dataset/text/order.ts';
import { comparable, type ListKind } from './list-column.ts';

/** What a list is scored against, for one record. */
export interface Label {
  /** The id of the record's ticket, by which a result may name it. */
  ticket: string | undefined;
  /** Equal for the records of one question. */
  question: string;
  /** The record's own paths or project. */
  items: string[];
  /** The present name of each path that the audit saw renamed. */
  renames: [old: string, present: string][];
  /** Whether the change had shipped by `--as-of`. Undefined if that is not known. */
  hadShipped: boolean | undefined;
}

/** Returns undefined for a record that does not say which paths or project it changes. */
export function labelOf(entry: Entry, caveat: Caveat | undefined, kind: ListKind, asOf?: string): Label | undefined {
  const { fields, role } = entry;
  const items = kind === 'paths' ? listOf(entry, 'paths') : role.project && [role.project];
  if (!items) return undefined;
  const ticket = (typeof fields.ticket !== 'object' && tidied(String(fields.ticket ?? ''))) || undefined;
  // Each tracker counts from 1, so a bare number is the same ticket only if the title is the same too.
  const title = /^#?\d+$/.test(ticket ?? '') ? (role.spec ?? role.project) : undefined;
  const renames = Object.entries(kind === 'paths' ? (caveat?.paths ?? {}) : {}).flatMap(([path, status]) =>
    status.startsWith('renamed:') ? [[path, status.slice('renamed:'.length)]] : [],
  );
  return {
    ticket,
    question: JSON.stringify(ticket === undefined ? [role.project, role.id, null] : [foldedKey(ticket), title]),
    items: comparable(
      items.map((item) => String(item ?? '')),
      kind,
    ),
    renames: renames.map((names) => names.flatMap((name) => comparable([name], kind)) as [string, string]),
    hadShipped: asOf !== undefined && hadShipped(entry, caveat, asOf),
  };
}

function hadShipped({ fields, role: { date } }: Entry, caveat: Caveat | undefined, day: string): boolean | undefined {
  if (date !== undefined && date > day) return false;
  // `mine` takes a ticket's commits from the default branch, and drops a ticket that was reverted.
  const isShipped = caveat ? caveat.flags.includes('shipped') : minedAs(fields).includes('fromTickets') || undefined;
  return isShipped && date === undefined ? undefined : isShipped;
}
