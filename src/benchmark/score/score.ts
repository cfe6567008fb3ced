import { openDataset, requireRecords, withoutComparisons } from '../../dataset/open.ts';
import type { RecordFilter } from '../../dataset/records/record-filter.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import {
  checkVersion,
  computeMatching,
  datasetTitle,
  type FilterOptions,
  readFilter,
} from '../../datasheet/for-benchmark.ts';
import { byGroup, requireGrouping } from './groups.ts';
import { matchResults, requireOneProjectForEach, type ScoredRecord } from './match-results.ts';
import { readResults } from './read-results.ts';
import { rowOf, type ScoreRow } from './rows.ts';
import { checkUnknownIds } from './unknown-ids.ts';

export interface ScoreOptions extends FiguresOptions, Omit<FilterOptions, 'until'> {
  /** A role, or `split`. The rows are repeated for each of its values. */
  by?: string;
  /** The column of the results that holds the outcome, as `COLUMN` or `COLUMN=VALUE`. */
  outcome?: string;
}

export interface Score {
  rows: ScoreRow[];
  /** With `by`, the rows for each value. The value is null for the records that have none. */
  by?: { value: string | null; rows: ScoreRow[] }[];
  /** How many of the records have no result. They count as unsolved. */
  withoutResult: number;
  /** How many of the records could not be graded. No row counts them. */
  skipped: number;
  /** How many results are for records that an erratum took out of the corpus. */
  inErrata: number;
  /** The splits that were scored, and those left out because no result is for them. Absent if the corpus has none. */
  splits?: { scored: string[]; leftOut: string[] };
  unaudited: number;
  isClustered: boolean;
  filter: RecordFilter;
  /** Whether any record has the role `authored`. */
  hasAuthored: boolean;
  /** How many of the records within `--since` lack that role, and so may have been written earlier. */
  withoutAuthored: number;
  /** What was scored on. `version` is null if none is set, or if the records have changed since its release. */
  dataset: { title: string; version: string | null; snapshot: string | null; changedRelease?: string };
  findings: Finding[];
}

/** The `score` command: the share of the records that a system solved. `file` holds its results. */
export async function score(file: string, options: ScoreOptions): Promise<Score> {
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
  const results = await readResults(dataset.source, file, { config, idColumn, outcome: options.outcome });

  const all = await matchResults(dataset, results, filter, options.by);
  const splitsSeen = new Set(all.map(({ split }) => split));
  const splitsWithResult = new Set(all.flatMap(({ result, split }) => (result ? split : [])));
  // One value that every record has divides nothing, unless the config names it.
  const splits = distinct([
    ...dataset.files.flatMap(({ split }) => split ?? []),
    ...(splitsSeen.size > 1 ? splitsSeen : []),
  ]);
  if (options.by !== undefined) requireGrouping(options.by, coverage.roles, splits);
  const ids = new Set(all.flatMap((record) => record.ids));
  const unknownIds = await checkUnknownIds(dataset, results.byId.values(), ids, idColumns.length > 1);
  if (splitsWithResult.size === 0) {
    const message = 'No result is for a record of the corpus. Check that the results are for this dataset.';
    throw new DatasheetError('bad-input', message, { file });
  }
  const records = all.filter(({ isWanted, split }) => isWanted && splitsWithResult.has(split));
  requireOneProjectForEach(records);
  const scored = records.filter(({ result }) => !result?.isSkipped);

  const names: ScoreRow['name'][] = figures.caveats ? ['all', 'clean'] : ['all'];
  if (filter.since) names.push('since', ...(figures.caveats ? (['cleanSince'] as const) : []));
  const rowsOf = (some: ScoredRecord[]): ScoreRow[] => names.map((name) => rowOf(name, some));
  const { version, changedRelease } = await checkVersion(dataset, counts);
  // Without a name, the title is that of the first file, which would here pass for the split that was scored.
  const title = datasetTitle(
    config.dataset.name ?? (splits.length > 0 ? 'this dataset' : null),
    dataset.files.map(({ path }) => path),
  );
  return {
    rows: rowsOf(records),
    by: options.by === undefined ? undefined : byGroup(records).map(([value, some]) => ({ value, rows: rowsOf(some) })),
    withoutResult: scored.filter(({ result }) => result?.isSolved === undefined).length,
    skipped: records.length - scored.length,
    splits:
      splits.length > 0
        ? {
            scored: splits.filter((split) => splitsWithResult.has(split)),
            leftOut: splits.filter((split) => !splitsWithResult.has(split)),
          }
        : undefined,
    unaudited: scored.filter(({ isAudited }) => !isAudited).length,
    isClustered: coverage.roles.has('project'),
    filter,
    hasAuthored: coverage.roles.has('authored'),
    withoutAuthored: scored.filter(({ isSince, hasAuthored }) => isSince && !hasAuthored).length,
    dataset: { title, version, snapshot: figures.snapshot, changedRelease },
    ...unknownIds,
  };
}
