import { maskAddresses } from '../../text/addresses.ts';
import { distinct } from '../../text/order.ts';
import type { Erratum, NamedRecord } from './errata.ts';

/** The ids that a user of the dataset should run again, or drop. */
export interface ChangedIds {
  added: string[];
  edited: string[];
  removed: string[];
}

/** Lists every record that an erratum names. */
export function namedIn({ changes = [], added = [] }: Pick<Erratum, 'changes' | 'added'>): NamedRecord[] {
  return [...added, ...changes.flatMap(({ id, project }) => (id === undefined ? [] : { id, project }))];
}

/** Lists an erratum's ids for the datasheet. `mayName` hides a takedown's, which a merge may have brought back. */
export function idsOfErratum(
  { changes = [], added }: Pick<Erratum, 'changes' | 'added'>,
  mayName: (record: NamedRecord) => boolean,
): ChangedIds {
  const ids = (part: Pick<Erratum, 'changes' | 'added'>): string[] =>
    distinct(namedIn(part).flatMap((record) => (mayName(record) ? maskAddresses(record.id) : [])));
  return {
    added: ids({ added }),
    edited: ids({ changes: changes.filter(({ after }) => after) }),
    removed: ids({ changes: changes.filter(({ after }) => !after) }),
  };
}
