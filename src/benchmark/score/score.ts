import { countRecords } from '../../dataset/count/count-records.ts';
import { openDataset, requireRecords, withoutComparisons } from '../../dataset/open.ts';
import { bareId } from '../../dataset/records/bare-id.ts';
import { collectItems, combine, keySet } from '../../dataset/records/collector.ts';
import { isFlagged } from '../../dataset/records/evidence.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { type Entry, ROLES, type Role, roleValues } from '../../dataset/records/record.ts';
import { isWithinDates, type RecordFilter } from '../../dataset/records/record-filter.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { byNumberOrText, distinct, foldedKey, groupBy } from '../../dataset/text/order.ts';
import { didYouMean, quoted } from '../../dataset/text/phrases.ts';
import {
  caveatOf,
  checkVersion,
  computeMatching,
  datasetTitle,
  type FilterOptions,
  readFilter,
  withFilter,
} from '../../datasheet/for-benchmark.ts';
import { clusteredInterval } from './interval.ts';
import { readResults } from './read-results.ts';
import type { RecordResult } from './result-table.ts';
import { NO_SPLIT, splitReader } from './splits.ts';
import { checkUnknownIds } from './unknown-ids.ts';

export interface ScoreOptions extends FiguresOptions, Omit<FilterOptions, 'until'> {
  /** A role, or `split`. The rows are repeated for each of its values. */
  by?: string;
  /** The column of the results that holds the outcome, as `COLUMN` or `COLUMN=VALUE`. */
  outcome?: string;
}

export interface ScoreRow {
  name: 'all' | 'clean' | 'since' | 'cleanSince';
  solved: number;
  records: number;
  /** Null if there is no record. */
  rate: number | null;
  /** The ends of the 95% interval. Null if the records are from fewer than two projects. */
  low: number | null;
  high: number | null;
}

export interface Score {
  rows: ScoreRow[];
  /** With `by`, the rows for each value. The value is null for the records that have none. */
  by?: { value: string | null; rows: ScoreRow[] }[];
  /** How many of the records have no result. They count as unsolved. */
  withoutResult: number;
  /** How many results are for records that an erratum took out of the corpus. */
  inErrata: number;
  /** The splits that were scored, and those left out because no result is for them. Absent if the corpus has none. */
  splits?: { scored: string[]; leftOut: string[] };
  unaudited: number;
  isClustered: boolean;
  filter: RecordFilter;
  /** What was scored on. `version` is null if none is set, or if the records have changed since its release. */
  dataset: { title: string; version: string | null; snapshot: string | null; changedRelease?: string };
  findings: Finding[];
}

interface ScoredRecord {
  result: RecordResult | undefined;
  id: string | undefined;
  project: string | undefined;
  split: string;
  isAudited: boolean;
  isClean: boolean;
  isSince: boolean;
  groups: string[];
}

const IS_IN_ROW: Record<ScoreRow['name'], (record: ScoredRecord) => boolean> = {
  all: () => true,
  clean: ({ isClean }) => isClean,
  since: ({ isSince }) => isSince,
  cleanSince: ({ isClean, isSince }) => isClean && isSince,
};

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
  const splitOf = splitReader(dataset.files);
  // An id that is joined from several columns is found in the results by those columns' usual names.
  const idColumns = coverage.roles.get('id')?.columns ?? [];
  const idColumn = idColumns.length === 1 ? idColumns[0] : undefined;
  const results = await readResults(dataset.source, file, { config, idColumn, outcome: options.outcome });

  const scored = collectItems((entry, position): ScoredRecord => {
    const { id, project, date } = entry.role;
    const caveat = figures.caveats ? caveatOf(config, entry) : undefined;
    const split = splitOf(entry, position);
    return {
      id,
      result: resultFor(entry, results),
      project: project && projectKey(project),
      split,
      isAudited: caveat !== undefined,
      isClean: caveat !== undefined && !isFlagged(caveat),
      isSince: isWithinDates(date, filter),
      groups: groupsOf(options.by, entry, split),
    };
  });
  const collector = combine({
    ids: keySet(idsOf),
    splitsSeen: keySet((entry, position) => [splitOf(entry, position)]),
    splitsWithResult: keySet((entry, position) => (resultFor(entry, results) ? [splitOf(entry, position)] : [])),
    records: await withFilter(scored, config, { filter: { where: filter.where } }),
  });
  const { ids, splitsSeen, splitsWithResult, records: matching } = (await countRecords(dataset, collector)).result;
  // One value that every record has divides nothing, unless the config names it.
  const splits = distinct([
    ...dataset.files.flatMap(({ split }) => split ?? []),
    ...(splitsSeen.size > 1 ? splitsSeen : []),
  ]);
  if (options.by !== undefined) requireGrouping(options.by, coverage.roles, splits);
  const unknownIds = await checkUnknownIds(dataset, results.values(), ids, idColumns.length > 1);
  if (splitsWithResult.size === 0) {
    const message = 'No result is for a record of the corpus. Check that the results are for this dataset.';
    throw new DatasheetError('bad-input', message, { file });
  }
  const records = matching.filter(({ split }) => splitsWithResult.has(split));
  requireOneProjectForEach(records);

  const names: ScoreRow['name'][] = figures.caveats ? ['all', 'clean'] : ['all'];
  if (filter.since) names.push('since', ...(figures.caveats ? (['cleanSince'] as const) : []));
  const rowsOf = (some: ScoredRecord[]): ScoreRow[] => names.map((name) => rowOf(name, some.filter(IS_IN_ROW[name])));
  const { version, changedRelease } = await checkVersion(dataset, counts);
  // Without a name, the title is that of the first file, which would here pass for the split that was scored.
  const title = datasetTitle(
    config.dataset.name ?? (splits.length > 0 ? 'this dataset' : null),
    dataset.files.map(({ path }) => path),
  );
  return {
    rows: rowsOf(records),
    by: options.by === undefined ? undefined : byGroup(records).map(([value, some]) => ({ value, rows: rowsOf(some) })),
    withoutResult: records.filter(({ result }) => result?.isSolved === undefined).length,
    splits:
      splits.length > 0
        ? {
            scored: splits.filter((split) => splitsWithResult.has(split)),
            leftOut: splits.filter((split) => !splitsWithResult.has(split)),
          }
        : undefined,
    unaudited: records.filter(({ isAudited }) => !isAudited).length,
    isClustered: coverage.roles.has('project'),
    filter,
    dataset: { title, version, snapshot: figures.snapshot, changedRelease },
    ...unknownIds,
  };
}

/** The ids by which a result may name a record. */
function idsOf(entry: Entry): string[] {
  return [entry.role.id, bareId(entry)].filter((id) => id !== undefined);
}

function resultFor(entry: Entry, results: Map<string, RecordResult>): RecordResult | undefined {
  const [result, other] = idsOf(entry).flatMap((id) => results.get(id) ?? []);
  if (!result || !other) return result;
  const message = `${quoted(other.id)} may be the same record as ${quoted(result.id)}. Give each result's project.`;
  throw new DatasheetError('bad-input', message, other.position);
}

/** Throws if one result would stand for records of different projects, as where each project counts from 1. */
function requireOneProjectForEach(records: ScoredRecord[]): void {
  const withResult = records.filter(({ result }) => result?.isSolved !== undefined);
  for (const [id, same] of groupBy(withResult, ({ result }) => result?.id ?? '')) {
    if (same.every(({ project }) => project === same[0].project)) continue;
    const remedy =
      same[0].id === id
        ? 'make the ids unique in datasheet.yaml, as in `roles: { id: { from: [repo, id] } }`'
        : `give each result's project, as in ${quoted(same[0].id ?? '')}`;
    const message = `Several projects have a record ${quoted(id)}, so its result could be for any. Choose one project with \`--where\`; or ${remedy}.`;
    throw new DatasheetError('bad-input', message);
  }
}

function rowOf(name: ScoreRow['name'], records: ScoredRecord[]): ScoreRow {
  const count = (some: ScoredRecord[]): { solved: number; records: number } => ({
    solved: some.filter(({ result }) => result?.isSolved).length,
    records: some.length,
  });
  // Where the corpus names no projects, each record is a cluster of its own.
  let unnamed = 0;
  const clusters = [...groupBy(records, ({ project }) => project ?? `\0${unnamed++}`).values()].map(count);
  const total = count(records);
  const rate = total.records > 0 ? total.solved / total.records : null;
  return { name, ...total, rate, ...(clusteredInterval(clusters) ?? { low: null, high: null }) };
}

function requireGrouping(by: string, roles: Map<Role, unknown>, splits: string[]): void {
  const known = [...ROLES.filter((role) => roles.has(role)), ...(splits.length > 0 ? ['split'] : [])];
  if (known.includes(by)) return;
  const hint = didYouMean(by, known) || ` It has ${known.join(', ')}. For any other field, use \`--where\`.`;
  throw new DatasheetError('bad-usage', `\`--by\`: this corpus has no role ${quoted(by)}.${hint}`);
}

/** Gives a record's values for `--by`. Dates are grouped by year. */
function groupsOf(by: string | undefined, entry: Entry, split: string): string[] {
  if (by === 'split') return split === NO_SPLIT ? [] : [split];
  const length = by === 'date' || by === 'validated' ? 4 : undefined;
  return ROLES.flatMap((role) => (role === by ? roleValues(entry, role) : [])).map((value) => value.slice(0, length));
}

/** Groups the records by value, in order. Spellings that differ only in letter case are one value, as in the figures. */
function byGroup(records: ScoredRecord[]): [string | null, ScoredRecord[]][] {
  const members = records.flatMap((record) =>
    (record.groups.length > 0 ? record.groups : ['']).map((value) => ({ value, record })),
  );
  members.sort((a, b) => byNumberOrText(a.value, b.value));
  return Array.from(groupBy(members, ({ value }) => foldedKey(value)).values(), (group) => [
    group[0].value || null,
    group.map(({ record }) => record),
  ]);
}
