import { openDataset, requireRecords, withoutComparisons } from '../../dataset/open.ts';
import type { RecordFilter } from '../../dataset/records/record-filter.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import {
  checkVersion,
  computeMatching,
  datasetTitle,
  type FilterOptions,
  readDay,
  readFilter,
} from '../../datasheet/for-benchmark.ts';
import { chooseRecords } from './choose-records.ts';
import { byGroup, requireGrouping } from './groups.ts';
import { mayBeChance } from './interval.ts';
import type { ListKind } from './list-column.ts';
import { matchResults, type ScoredRecord } from './match-results.ts';
import { isSkipped, lacksResult } from './repeats.ts';
import { isCompared, rowOf, type ScoreRow } from './rows.ts';
import { splitsOf } from './splits.ts';
import { readSystems } from './systems.ts';
import { checkUnknownIds } from './unknown-ids.ts';

export interface ScoreOptions extends FiguresOptions, Omit<FilterOptions, 'until'> {
  /** A role, or `split`. The rows are repeated for each of its values. */
  by?: string;
  /** The column of the results that holds the outcome, as `COLUMN` or `COLUMN=VALUE`. */
  outcome?: string;
  /** The runs of another system to compare with. */
  against?: string[];
  /** For lists of paths or projects: the day by which a shipped ticket expects an empty answer. */
  asOf?: string;
}

/** The rows for one value of `--by`. The value is null for the records that have none. */
interface Group {
  value: string | null;
  rows: ScoreRow[];
}

export interface Score {
  rows: ScoreRow[];
  by?: Group[];
  /** How many of the records have no result in some run. They count as unsolved in it. */
  withoutResult: number;
  /** How many of the records could not be graded. No row counts them. */
  skipped: number;
  /** How many results are for records that an erratum took out of the corpus. */
  inErrata: number;
  /** The splits that were scored, and those left out because no result is for them. Absent if the corpus has none. */
  splits?: { scored: string[]; leftOut: string[] };
  unaudited: number;
  /** Set if the unflagged rows leave out only `weak-tests`, for want of an audit: how many records `mutate` has tested. */
  onlyMutated?: number;
  /** What the records are clustered by. Empty if each is a cluster of its own. */
  clusteredBy: ('project' | 'module')[];
  /**
   * With `against`: the other system's number of runs, how many of the compared records lack a result in one, and
   * whether too few records of the last row differ to tell the systems apart.
   */
  other?: { runs: number; withoutResult: number; mayBeChance: boolean };
  lists?: {
    kind: ListKind;
    asOf: string | undefined;
    /** How many questions had wholly shipped by `asOf`. */
    shipped: number;
    /** How many questions are tickets that several records share. */
    shared: number;
    /** How many records are left out, since they have no paths or project. */
    unlabelled: number;
  };
  filter: RecordFilter;
  /** Whether any record has the role `authored`. */
  hasAuthored: boolean;
  /** How many of the records within `--since` lack that role, and so may have been written earlier. */
  withoutAuthored: number;
  /** What was scored on. `version` is null if none is set, or if the records have changed since its release. */
  dataset: { title: string; version: string | null; snapshot: string | null; changedRelease?: string };
  findings: Finding[];
}

/** The `score` command: the share of the records that a system solved. Each of the `files` holds one run. */
export async function score(files: string[], options: ScoreOptions): Promise<Score> {
  const counts = await computeMatching(withoutComparisons(requireRecords(await openDataset(options), '`score`')), {});
  const { dataset, figures, coverage } = counts;
  const { config } = dataset;
  if (figures.records > 0 && !coverage.roles.has('id'))
    throw new DatasheetError(
      'bad-config',
      'No record has an id to match results with. Set `roles.id` in datasheet.yaml.',
    );
  const filter = await readFilter(options, config, figures);
  // An id that is joined from several columns is found in the results by those columns' usual names.
  const idColumns = coverage.roles.get('id')?.columns ?? [];
  const idColumn = idColumns.length === 1 ? idColumns[0] : undefined;
  const systems = await readSystems(dataset.source, files, { config, idColumn, outcome: options.outcome }, options);
  const asOf = readDay('--as-of', options.asOf, config);
  if (asOf && !systems.lists) {
    const message =
      '`--as-of` is for results that list `paths` or `projects`, and these are outcomes. To score recent records, use `--since`. To score a list beside an outcome, use `--outcome paths`.';
    throw new DatasheetError('bad-usage', message, { file: files[0] });
  }

  const all = await matchResults(dataset, systems, filter, { by: options.by, asOf });
  const splits = splitsOf(dataset.files, all);
  if (options.by !== undefined) requireGrouping(options.by, coverage.roles, splits);
  const ids = new Set(all.flatMap((record) => record.ids));
  const unknownIds = [];
  for (const { byId } of [...systems.runs, ...systems.otherRuns])
    unknownIds.push(await checkUnknownIds(dataset, byId.values(), ids, idColumns.length > 1));
  const { records, scoredSplits, unlabelled } = chooseRecords(all, systems);
  const scored = records.filter(({ runs }) => !isSkipped(runs));
  const count = (test: (record: ScoredRecord) => unknown): number => scored.filter(test).length;

  // The strength of a record's own tests matters only where they judge the answer.
  const isOfFixes = !systems.lists && systems.runs.every(({ answers }) => answers !== 'tests');
  const onlyMutated = isOfFixes && !figures.caveats ? figures.mutants?.mutated : undefined;
  const hasFlags = figures.caveats || onlyMutated;
  const names: ScoreRow['name'][] = hasFlags ? ['all', 'clean'] : ['all'];
  if (filter.since) names.push('since', ...(hasFlags ? (['cleanSince'] as const) : []));
  const rowsOf = (some: ScoredRecord[]): ScoreRow[] => names.map((name) => rowOf(name, some, systems));
  const groupOf = ([value, some]: [string | null, ScoredRecord[]]): Group => ({
    value,
    // A project's group is one cluster, even where it shares tickets with other projects.
    rows: rowsOf(options.by === 'project' && value ? some.map((record) => ({ ...record, project: value })) : some),
  });
  const { version, changedRelease } = await checkVersion(dataset, counts);
  // Without a name, the title is that of the first file, which would here pass for the split that was scored.
  const title = datasetTitle(
    config.dataset.name ?? (splits.length > 0 ? 'this dataset' : null),
    dataset.files.map(({ path }) => path),
  );
  const rows = rowsOf(records);
  const comparison = rows.at(-1)?.against;
  return {
    rows,
    by: options.by === undefined ? undefined : byGroup(records).map(groupOf),
    withoutResult: count(({ runs }) => lacksResult(runs)),
    skipped: records.length - scored.length,
    splits:
      splits.length > 0
        ? {
            scored: splits.filter((split) => scoredSplits.has(split)),
            leftOut: splits.filter((split) => !scoredSplits.has(split)),
          }
        : undefined,
    unaudited: count(({ isAudited }) => !isAudited),
    onlyMutated,
    clusteredBy: [
      ...(scored.some(({ project }) => project) ? (['project'] as const) : []),
      ...(scored.some(({ project, module }) => !project && module) ? (['module'] as const) : []),
    ],
    other: comparison && {
      runs: systems.otherRuns.length,
      withoutResult: count((record) => isCompared(record) && lacksResult(record.otherRuns)),
      mayBeChance: mayBeChance(comparison.onlyThis, comparison.onlyOther),
    },
    lists: systems.lists && {
      kind: systems.lists,
      asOf,
      shipped: count(({ labels }) => labels.every(({ hadShipped }) => hadShipped)),
      shared: count(({ labels }) => labels.length > 1),
      unlabelled,
    },
    filter,
    hasAuthored: coverage.roles.has('authored'),
    withoutAuthored: count(({ isSince, hasAuthored }) => isSince && !hasAuthored),
    dataset: { title, version, snapshot: figures.snapshot, changedRelease },
    inErrata: unknownIds.reduce((total, { inErrata }) => total + inErrata, 0),
    findings: unknownIds.flatMap(({ findings }) => findings),
  };
}
