/** A number of records, and their unrounded fraction of all records. */
export interface Portion {
  records: number;
  share: number;
}

/** A number of items of the records' lists, and their unrounded fraction of all the items. */
export interface ItemPortion {
  items: number;
  itemShare: number;
}

export interface Row<Value = string> extends Portion {
  value: Value;
}

/** The records dated in the years `from` to `to`, both included. `null` leaves that end open. */
export interface WindowRow extends Row<'thisYear' | 'twoYears' | 'threeYears' | 'older'> {
  from: number | null;
  to: number | null;
}

/** A row of the field table. `records` counts the records that fill the field. */
export interface FieldRow extends Row {
  types: string[];
}

export interface Concentration {
  top1: Portion;
  top10: Portion;
  projectsForHalf: number;
  gini: number;
}

export interface Emails extends Portion {
  occurrences: number;
  placeholders: number;
  byField: Row[];
}

/** A row's share is of the audited records. */
export interface Caveats {
  audited: number;
  unaudited: number;
  flagged: number;
  clean: number;
  byFlag: Row[];
  bySize: Row[];
  byYear: (Row & { flagged: Portion })[];
  byUpstream: Row[];
  /** The records whose audit was made by a release that did not look for reverts. */
  uncheckedForReverts: number;
  /** The records whose statement was compared with their fix and their tests. */
  statementsChecked: number;
}

/** `mutated` and `weak` count records. The others are about their mutants. */
export type Mutants = Record<'mutated' | 'weak' | 'run' | 'killed' | 'survived' | 'score', number>;

/** The records that say that `mine` wrote them. `changedTests` and `features` are among `byTests`. */
export interface Mined {
  byTests: Portion;
  changedTests: Portion;
  features: Portion;
  fromTickets: Portion;
  /** A row for each `NAME=VALUE` in the records' `mine_settings`. Absent if no record states any. */
  settings?: Row[];
}

/** The records that another corpus has too. */
export interface Overlap extends Portion {
  /** The projects that both corpora have, whether or not they share a record. `null` if one of them names none. */
  projects: string[] | null;
}

export type Scalar = string | number | boolean;

export interface Stats {
  min: number | null;
  median: number | null;
  mean: number | null;
  max: number | null;
  total: number;
  /** The percentiles are also null in figures that were stored without them. */
  p25: number | null;
  p75: number | null;
  p90: number | null;
  p99: number | null;
}

export const PERCENTILES: readonly string[] = ['p25', 'p75', 'p90', 'p99'];

/** A row of a custom figure of the kind `by`, with any figures that are nested in it. Under `each` it is an `ItemPortion` too. */
export interface CustomRow extends Row {
  [nested: string]: CustomFigure;
}

export type CustomFigure = Portion | (Portion & ItemPortion) | Stats | Scalar | Scalar[] | CustomRow[] | null;
export type CustomFigures = Record<string, CustomFigure>;

/** All that is computed from a corpus. A figure whose role is missing is `null`. */
export interface Figures extends PartFigures {
  splits: Record<string, PartFigures> | null;
  sets: Record<string, PartFigures>;
  /** By the names under `compare`. `null` if the other corpus is absent and the lock has no result for these records. */
  overlap: Record<string, Overlap | null>;
  releases: Record<string, Omit<Figures, 'releases'>>;
}

/** The figures that are computed for each split and each set, as well as for the whole corpus. */
export interface PartFigures {
  records: number;
  projects: number | null;
  snapshot: string | null;
  dates: { first: string; last: string; undated: number } | null;
  windows: WindowRow[] | null;
  byYear: Row<number>[] | null;
  byProject: Row[] | null;
  byLicense: Row[] | null;
  /** The records that name no licence, and whose licence was identified from their project's texts. */
  identified: Portion;
  byGranularity: Row[] | null;
  byLanguage: Row[] | null;
  bySplit: Row[] | null;
  concentration: Concentration | null;
  emails: Emails;
  duplicates: number | null;
  fields: FieldRow[];
  /** What `audit` found. `null` until it has been run. */
  caveats: Caveats | null;
  /** The results of the records' tests. `null` until `verify --record` has been run. */
  /** `withPassToPass` counts those of `passed` whose `passToPass` was run too. */
  verdicts: Record<'verified' | 'passed' | 'failed' | 'skipped' | 'withPassToPass', number> | null;
  /** What `mutate` found. `null` until it has run tests on a mutant. */
  mutants: Mutants | null;
  /** How the records were mined. `null` if none is marked as mined. */
  mined: Mined | null;
  custom: CustomFigures;
}

/** A figure that differs from the last build's. `null` means that it was, or is now, absent. */
export interface Change {
  figure: string;
  from: string | number | null;
  to: string | number | null;
}

/** A figure's name as a template spells it: `byLicense.[Apache-2.0].records`. */
export function figureName(path: readonly string[]): string {
  return path.map((part) => (/^[A-Za-z_]\w*$/.test(part) ? part : `[${part}]`)).join('.');
}

/** Splits a figure's name into its path: the reverse of `figureName`. */
export function figurePath(name: string): string[] {
  const parts = Array.from(
    name.matchAll(/\[(["']?)([^\]]*)\1\]|[^.[]+/g),
    ([plain, , bracketed]) => bracketed ?? plain,
  );
  return parts.length > 0 ? parts : [name];
}
