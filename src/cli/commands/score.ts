import { Argument, Option } from 'commander';
import type { ScoreRow } from '../../benchmark/score/rows.ts';
import type { Score, ScoreOptions } from '../../benchmark/score/score.ts';
import { describeFilter } from '../../dataset/records/record-filter.ts';
import { counted, listed, printable, withCommas } from '../../dataset/text/phrases.ts';
import { formatPercent } from '../../datasheet/figures/format-numbers.ts';
import { defineCommand } from '../command.ts';
import { WHERE_FLAG } from '../filter-flags.ts';

export const scoreCommand = defineCommand<ScoreOptions>({
  name: 'score',
  group: 'read',
  isForBenchmarks: true,
  description: "print a system's rate of solved records, with its interval",
  argument: new Argument(
    '<results>',
    'the solved ids, one to a line; a table of ids and outcomes; or the report of grade or SWE-bench',
  ),
  flags: [
    new Option('--since <date>', "also score the records of this day or later, such as after the model's training"),
    WHERE_FLAG,
    new Option('--by <role>', 'also score each project, language, license, date (by year) or split'),
    new Option(
      '--outcome <column>',
      'the column that says whether a record was solved, as in tests_passed or exit_code=0',
    ),
  ],
  examples: ['datasheet score solved.txt --since 2024-06-01', 'datasheet score report.json --by project'],
  access: 'reads',
  async run(options, [file = '']) {
    const score = await (await import('../../benchmark/score/score.ts')).score(file, options);
    const { rows, by, splits, withoutResult, skipped, findings } = score;
    const json = { rows, by, splits, withoutResult, skipped, findings };
    return { ok: !(options.strict && findings.length > 0), findings, json, summary: scoreLines(score) };
  },
});

/** Formats a score as a table, notes on what was counted, and a sentence for a paper. */
function scoreLines(score: Score): string[] {
  const { rows, by = [], filter } = score;
  const labels: Record<ScoreRow['name'], string> = {
    all: filter.where ? 'all that match' : 'all',
    clean: 'unflagged',
    since: `since ${filter.since}`,
    cleanSince: `unflagged, since ${filter.since}`,
  };
  const cellsOf = (label: string, row: ScoreRow): string[] => [
    ...[label, withCommas(row.solved), withCommas(row.records)],
    ...[row.rate === null ? '—' : formatPercent(row.rate, 1), intervalOf(row) ?? '—'],
    ...(score.skipped > 0 ? [withCommas(row.skipped)] : []),
  ];
  const table = aligned([
    ['Records', 'Solved', 'Out of', 'Rate', '95% interval', ...(score.skipped > 0 ? ['Skipped'] : [])],
    ...rows.map((row) => cellsOf(labels[row.name], row)),
    ...by.flatMap(({ value, rows: own }, index) => [
      ...(index === 0 || rows.length > 1 ? [[]] : []),
      ...own
        .filter(({ records, skipped }) => records + skipped > 0)
        .map((row) => cellsOf(`${value ?? '(none)'}${row.name === 'all' ? '' : `: ${labels[row.name]}`}`, row)),
    ]),
  ]);
  return [...table, '', ...notesOf(score), '', sentenceOf(score)].map(printable);
}

function intervalOf({ low, high }: ScoreRow): string | undefined {
  return low === null || high === null ? undefined : `${formatPercent(low, 1)} to ${formatPercent(high, 1)}`;
}

function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join('  '),
  );
}

function notesOf({
  rows,
  by = [],
  withoutResult,
  skipped,
  inErrata,
  splits,
  unaudited,
  dataset,
  filter,
  hasAuthored,
  withoutAuthored,
}: Score): string[] {
  const hasAudit = rows.some(({ name }) => name === 'clean');
  const lacksInterval = [...rows, ...by.flatMap((group) => group.rows)].some(
    ({ records, low }) => records > 0 && low === null,
  );
  return [
    splits &&
      splits.leftOut.length > 0 &&
      `No result is for ${splitNames(splits.leftOut)}, so only ${splitNames(splits.scored)} can be scored.`,
    skipped > 0 &&
      `${counted(skipped, 'record was skipped in grading, and is', 'records were skipped in grading, and are')} left out of every rate.`,
    withoutResult === 0
      ? `Every ${skipped > 0 ? 'other ' : ''}record has a result.`
      : `${counted(withoutResult, 'record has no result, and counts', 'records have no result, and count')} as unsolved.`,
    inErrata > 0 &&
      `${counted(inErrata, 'result is for a record', 'results are for records')} that an erratum removed, and not counted.`,
    !hasAudit && 'The corpus has not been audited, so no row leaves out flagged records.',
    hasAudit &&
      unaudited > 0 &&
      `${counted(unaudited, 'record is', 'records are')} not audited, and so not among the unflagged.`,
    filter.since &&
      hasAuthored &&
      withoutAuthored > 0 &&
      `Since ${filter.since}, ${counted(withoutAuthored, 'record has', 'records have')} no author date, and may have been written earlier.`,
    lacksInterval && 'A row whose records are all from one project has no interval.',
    dataset.changedRelease &&
      `The records have changed since the release ${dataset.changedRelease}, so no version is named.`,
  ].filter((note) => typeof note === 'string');
}

function splitNames(names: string[]): string {
  return `the ${listed(names)} ${names.length === 1 ? 'split' : 'splits'}`;
}

/** Words the narrowest row, which is the one that the options asked for. */
function sentenceOf({
  rows,
  filter,
  splits,
  dataset: { title, version, snapshot, changedRelease },
  isClustered,
  hasAuthored,
}: Score): string {
  const row = rows.at(-1);
  if (!row || row.rate === null) return 'No record is left to score.';
  const edition = [version && `version ${version}`, changedRelease && 'unreleased', snapshot && `as of ${snapshot}`]
    .filter(Boolean)
    .join(', ');
  const records = counted(row.records, row.name.startsWith('clean') ? 'unflagged record' : 'record');
  const interval = intervalOf(row);
  const method = isClustered ? '95% interval, clustered by project' : '95% interval';
  const scope = `${splits ? `in ${splitNames(splits.scored)}, ` : ''}${describeFilter(filter, hasAuthored) || 'of all dates'}`;
  const leftOut =
    row.skipped > 0
      ? ` This leaves out ${counted(row.skipped, 'more record', 'more records')} that could not be graded.`
      : '';
  return `On ${title}${edition && ` (${edition})`}, the system solved ${withCommas(row.solved)} of the ${records} ${scope}: ${formatPercent(row.rate, 1)}${interval ? ` (${method}: ${interval})` : ''}.${leftOut}`;
}
