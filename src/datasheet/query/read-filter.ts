import type { Config } from '../../dataset/config/config.ts';
import { utcDay } from '../../dataset/corpus/dates.ts';
import { FLAGS } from '../../dataset/records/evidence.ts';
import type { PartFigures } from '../../dataset/records/figures.ts';
import type { RecordFilter } from '../../dataset/records/record-filter.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { counted, didYouMean, listed, quoted } from '../../dataset/text/phrases.ts';

/** The options of a command that reads only some of the records. */
export interface FilterOptions extends RecordFilter {
  /** Receives what the reader should know about the result, such as that some records have no date. */
  onNote?(note: string): void;
}

export function hasFilter({ where, since, until }: RecordFilter): boolean {
  return (where ?? since ?? until) !== undefined;
}

/**
 * Checks a filter as the user typed it, and returns it with whole days as its dates. `whole` has the figures of all the
 * records. Notes the records that the filter cannot judge.
 */
export async function readFilter(options: FilterOptions, config: Config, whole: PartFigures): Promise<RecordFilter> {
  const { where, onNote } = options;
  const since = readDay('--since', options.since, config);
  const until = readDay('--until', options.until, config);
  if (since && until && since > until)
    throw new DatasheetError('bad-usage', `\`--since\` (${since}) is after \`--until\` (${until}). Swap them.`);
  if (since || until) {
    if (!whole.dates)
      throw new DatasheetError('bad-usage', 'No record has a date to cut at. Set `roles.date` in datasheet.yaml.');
    if (whole.dates.undated > 0)
      onNote?.(
        `${counted(whole.dates.undated, 'record has', 'records have')} no date, and cannot be within any dates.`,
      );
  }
  if (where !== undefined) for (const note of await evidenceNotes(where, config, whole)) onNote?.(note);
  return { where, since, until };
}

/** Reads a flag's date. A year or a month stands for its first day with `--since`, and otherwise for its last. */
export function readDay(
  flag: '--since' | '--until' | '--as-of',
  typed: string | undefined,
  { dates }: Config,
): string | undefined {
  if (typed === undefined) return undefined;
  const [, year, month] = /^(\d{4})(?:[-/](0?[1-9]|1[0-2]))?$/.exec(typed.trim()) ?? [];
  if (year !== undefined) {
    // `Date.UTC` counts months from 0, and takes day 0 as the last day of the month before.
    const time =
      flag === '--since' ? Date.UTC(+year, Number(month ?? 1) - 1, 1) : Date.UTC(+year, Number(month ?? 12), 0);
    return new Date(time).toISOString().slice(0, 10);
  }
  // The order of the corpus's days and months says nothing about how its reader writes a date.
  const day = utcDay(typed.trim(), { serial: dates.serial });
  if (typeof day === 'string') return day;
  const problem = day.needs === 'order' ? 'could have its day or its month first' : 'is not a date';
  throw new DatasheetError('bad-usage', `\`${flag}\`: ${quoted(typed)} ${problem}. Write it as 2025-03-31.`);
}

async function evidenceNotes(where: string, config: Config, whole: PartFigures): Promise<string[]> {
  const { pathsReadBy } = await import('../figures/custom/expressions.ts');
  const variables = pathsReadBy({ config, path: ['--where'] }, where).map(([name]) => name);
  const unaudited = variables.includes('flags') ? whole.records - (whole.caveats?.audited ?? 0) : 0;
  const unverified = variables.includes('verdict') ? whole.records - (whole.verdicts?.verified ?? 0) : 0;
  const subject = (records: number): string => counted(records, 'record is', 'records are');
  const misspelt = Array.from(where.matchAll(/["']([^"']*)["']\s+in\s+flags\b/g), ([, flag = '']) => flag).find(
    (flag) => !FLAGS.some((known) => known === flag),
  );
  if (misspelt !== undefined) {
    const hint = didYouMean(misspelt, FLAGS) || ` The flags are ${listed(FLAGS)}.`;
    throw new DatasheetError('bad-usage', `\`--where\`: there is no flag ${quoted(misspelt)}.${hint}`);
  }
  const unmutated = where.includes('weak-tests') ? whole.records - (whole.mutants?.mutated ?? 0) : 0;
  const withoutAudit = whole.mutants ? 'has at most `weak-tests`' : 'is empty';
  return [
    ...(unaudited > 0 ? [`${subject(unaudited)} not audited. For such a record, \`flags\` ${withoutAudit}.`] : []),
    ...(unmutated > 0 ? [`${subject(unmutated)} not mutated. Such a record never has \`weak-tests\`.`] : []),
    ...(unverified > 0 ? [`${subject(unverified)} not verified. For such a record, \`verdict\` is null.`] : []),
  ];
}
