import type { Config } from '../config/config.ts';
import type { Collector } from '../model/collector.ts';
import type { PartFigures } from '../model/figures.ts';
import type { Position } from '../model/position.ts';
import type { Entry, Role } from '../model/record.ts';
import type { FigureStorage } from './storage.ts';

/** Everything about one built-in figure: how it is counted, explained and stored. */
export interface Figure<Result, Counted = unknown> {
  /** Makes the collector that counts for the figure. Figures that name the same function share one collector. */
  collector(config: Config): Collector<unknown, Counted>;
  compute(counted: Counted, context: FigureContext): Result;
  /** For `datasheet explain`. `path` is what follows the figure's name, such as a row's value. */
  define(path: string[], context: DefinitionContext): Definition | Promise<Definition>;
  storage: FigureStorage<Result>;
}

export interface FigureContext {
  config: Config;
  /** How many records were counted. This is the denominator of a share. */
  records: number;
  /** For a split or a set: the corpus's snapshot, so that their windows are the same years. */
  corpusSnapshot?: string | null;
  /** In a takedown, a record dated after the snapshot moves the snapshot and is no error. */
  isTakedown?: boolean;
}

/** What a figure means, and which records are behind it. */
export interface Definition {
  text: string;
  /** Whether a record is behind the figure. A figure about addresses gives the fields that hold one. */
  covers(entry: Entry, position: Position): boolean | string[];
}

export interface DefinitionContext {
  config: Config;
  figures: PartFigures;
  /** Runs a collector over the records again, for a figure that cannot tell from one record whether it covers it. */
  collect<Result>(collector: Collector<unknown, Result>): Promise<Result>;
}

/** Checks that a figure's parts agree in their types. */
export function defineFigure<Result, Counted>(figure: Figure<Result, Counted>): Figure<Result> {
  return figure;
}

export function aboutEveryRecord(text: string): Definition {
  return { text, covers: () => true };
}

export function aboutRecordsWith(role: Role, text: string): Definition {
  return { text, covers: (entry) => entry.role[role] !== undefined };
}
