import type { Config } from '../../dataset/config/config.ts';
import type { Failures } from '../../dataset/failures.ts';
import type { Collector } from '../../dataset/records/collector.ts';
import type { Mutant } from '../../dataset/records/evidence.ts';
import type { PartFigures } from '../../dataset/records/figures.ts';
import type { Entry, Role } from '../../dataset/records/record.ts';
import type { Position } from '../../dataset/text/position.ts';
import type { Coverage } from './coverage.ts';
import type { FigureStorage } from './storage.ts';

/** Describes one built-in figure: how it is counted, explained and stored. */
export interface Figure<Result, Counted = unknown> {
  /** Makes the collector that counts for the figure. Figures that name the same function share one collector. */
  collector(config: Config): Collector<unknown, Counted>;
  compute(counted: Counted, context: FigureContext): Result;
  /** Returns the definition that `datasheet explain` shows. `path` follows the figure's name, as a row's value does. */
  define(path: string[], context: DefinitionContext): FigureDefinition | Promise<FigureDefinition>;
  storage: FigureStorage<Result>;
  /** If a record may be in several of the figure's rows, and the storage does not say so, sets their `distinctRecords`. */
  forTables?(figure: Result): Result;
}

export interface FigureContext {
  config: Config;
  /** How many records were counted. This is the denominator of a share. */
  records: number;
  coverage: Coverage;
  /** The corpus's snapshot. A split or a set is given it, so that its date windows cover the same years. */
  corpusSnapshot?: string | null;
  failures?: Failures;
}

/** Says what a figure means, and which records it counts. */
export interface FigureDefinition {
  text: string;
  /** Whether the figure is computed from the records that it covers alone, so that its shares are shares of those. */
  isOfCoveredOnly?: boolean;
  /** What the figure is a share of, if that is not records. */
  denominator?: string;
  /** Lists the mutants to show under a record that the figure counts. */
  survivors?(entry: Entry): Mutant[];
  /** Whether the figure counts this record. The email figures instead return the fields that hold an address. */
  covers(entry: Entry, position: Position): boolean | string[];
}

export interface DefinitionContext {
  config: Config;
  figures: PartFigures;
  /**
   * Runs a collector over the records again. A figure such as `duplicates` needs this, because one record alone does
   * not show whether it is counted.
   */
  collect<Result>(collector: Collector<unknown, Result>): Promise<Result>;
}

/** Returns the figure unchanged. It only makes TypeScript check that the figure's functions agree in their types. */
export function defineFigure<Result, Counted>(figure: Figure<Result, Counted>): Figure<Result> {
  return figure;
}

export function aboutEveryRecord(text: string): FigureDefinition {
  return { text, covers: () => true };
}

export function aboutRecordsWith(role: Role, text: string): FigureDefinition {
  return { text, covers: (entry) => entry.role[role] !== undefined };
}
