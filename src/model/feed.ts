import type { KeyBatch } from './key-batch.ts';
import type { Position } from './position.ts';
import type { Entry, Role } from './record.ts';

/** `times` is how many records the entry stands for. The position is that of the first. */
export type Visit = (entry: Entry, position: Position, times: number) => void;

/** What a string may hold: an email address, or in its head the words of a licence header. */
export type TextPattern = 'address' | 'header';

/** How many characters make a string's head. Further down, the same words are about licences, not a grant of one. */
export const HEAD_LENGTH = 3000;

/**
 * The records of one JSON Lines file, for a collector that says how little of them it needs. Each method but
 * `whole` gives entries in which a long value that was not asked for is cut to a short one of its type.
 */
export interface Feed {
  readonly split: string | undefined;
  /** Every record, parsed in full. */
  whole(visit: Visit): void;
  /** One for all the records that fill the same roles from the same columns, and agree in these roles. */
  byRoles(roles: readonly Role[], visit: Visit): void;
  /** One for many that agree in the years of both dates. Each date's first and last day come as themselves. */
  byYears(visit: Visit): void;
  /** One for all that have the same fields, of the same types, and leave the same ones empty. */
  byShape(visit: Visit): void;
  /** At least those that have a sign. A field that has it keeps all the text that bears on it. */
  withPattern(sign: TextPattern, visit: Visit): void;
  /** Every id and fingerprint, either in a run or in an entry. */
  keys(take: (run: KeyBatch) => void, visit: Visit): void;
}
