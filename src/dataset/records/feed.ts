import type { Position } from '../text/position.ts';
import type { KeyBatch } from './key-batch.ts';
import type { Entry, Role } from './record.ts';

/**
 * A callback for one record, or for a group of `times` similar records. For a group, `position` is that of the first.
 */
export type Visit = (entry: Entry, position: Position, times: number) => void;

/**
 * What the scanner can search strings for: an email address, the words of a licence header near the string's start, or
 * a doctest's `>>>`, in the spec or in a source that also has one of the spec's lines.
 */
export type TextPattern = 'address' | 'header' | 'doctest';

/** The top-level fields and the roles that a collector reads of a record. It may also call `recordDigest`. */
export interface RecordParts {
  fields?: readonly string[];
  roles?: readonly Role[];
}

/**
 * Chooses the parts to read of the records that have these fields, or undefined to skip them. `hasFields` is false if
 * the field's value certainly has no object in it.
 */
export type PartChooser = (shape: { name: string; hasFields: boolean }[]) => RecordParts | undefined;

/**
 * How many characters at a string's start are searched for a licence header. Further down, the same words usually
 * discuss a licence and do not grant one.
 */
export const HEADER_SEARCH_LENGTH = 3000;

/**
 * Supplies the records of one file to collectors. Each calls the method that gives the least that it needs.
 * Except with `whole`, a long value that was not asked for is cut to a short value of the same type.
 */
export interface Feed {
  readonly split: string | undefined;
  /** Visits every record, parsed in full. */
  whole(visit: Visit): void;
  /** Visits every record, with at least the chosen parts. The entry is valid only during the visit. */
  withParts(choose: PartChooser, visit: Visit): void;
  /**
   * Visits records, with at least these parts, each for a number of records that agree in them. A record with new values
   * is visited at once, so that an error comes in the file's order. The visit must not call `recordDigest`.
   */
  byValues(parts: RecordParts, visit: Visit): void;
  /** Visits every record that passes a test of `roles` alone, and perhaps others, parsed in full. */
  matching(roles: readonly Role[], test: (entry: Entry) => boolean, visit: Visit): void;
  /**
   * Visits one record for each group that fills the same roles from the same columns, and has the same values for
   * `roles`.
   */
  byRoles(roles: readonly Role[], visit: Visit): void;
  /**
   * Visits one record for each group whose `DATE_ROLES` agree in their years. The records with the
   * earliest and latest days are visited too, so those days are exact.
   */
  byYears(visit: Visit): void;
  /** Visits one record for each group that says the same of how it was mined. See `minedAs`. */
  byMining(visit: Visit): void;
  /** Visits one record for each group that has the same fields, of the same types, with the same ones empty. */
  byShape(visit: Visit): void;
  /**
   * Visits enough further records that, together with those of `byShape`, they show every field that has a value which
   * is not a date. See `dateFieldTest`.
   */
  withDoubtfulDate(visit: Visit): void;
  /**
   * Visits every record that has the pattern, and perhaps others. A matching field keeps all the text relevant to the
   * match.
   */
  withPattern(pattern: TextPattern, visit: Visit): void;
  /** Delivers every id and fingerprint, either in a batch to `onBatch` or in a record to `visit`. */
  keys(onBatch: (batch: KeyBatch) => void, visit: Visit): void;
}
