import { resolve } from 'node:path';
import type { Figures } from './dataset/records/figures.ts';
import type { RecordFilter } from './dataset/records/record-filter.ts';
import type { BuildOptions, BuildReport, CheckOptions, FiguresOptions, Report } from './dataset/report/api.ts';
import { asWriter } from './dataset/storage/write/as-writer.ts';
import { refuseUnfinishedEdit } from './dataset/storage/write/unfinished.ts';

export type {
  Caveats,
  Change,
  Concentration,
  CustomFigure,
  CustomRow,
  Emails,
  FieldRow,
  Figures,
  Overlap,
  PartFigures,
  Portion,
  Row,
  Stats,
  WindowRow,
} from './dataset/records/figures.ts';
export type { BuildOptions, BuildReport, CheckOptions, FiguresOptions, Report } from './dataset/report/api.ts';
export type { Code, DiffLine, Finding } from './dataset/report/finding.ts';
export type { Progress } from './dataset/report/progress.ts';
export type { Question } from './dataset/report/questions.ts';
export { DatasheetError, type FailureCode } from './dataset/text/failure.ts';

/**
 * Writes the datasheet, the attribution, the licence texts and the lock. Writes nothing if any finding is an error.
 * Waits if another command is writing to the dataset. Rejects with a `DatasheetError` if the build cannot run, as with
 * an invalid config or an unreadable corpus.
 */
export async function build(options: BuildOptions = {}): Promise<BuildReport> {
  const { runBuild } = await import('./datasheet/build/build.ts');
  return asWriter(resolve(options.cwd ?? '.'), {}, () => runBuild(options));
}

/**
 * Reports whether the outputs are up to date: `ok` is false if a build would change anything or would fail. Uses no
 * network, and writes nothing in the dataset.
 */
export async function check(options: CheckOptions = {}): Promise<Report> {
  refuseUnfinishedEdit(resolve(options.cwd ?? '.'));
  return (await import('./datasheet/check/check.ts')).check(options);
}

/**
 * Computes the figures that templates see, or those of the records that match `where`, `since` and `until`. Does not
 * check promises or licences, use the network or write outputs.
 */
export async function figures(options: FiguresOptions & RecordFilter = {}): Promise<Figures> {
  refuseUnfinishedEdit(resolve(options.cwd ?? '.'));
  return (await import('./datasheet/query/figures.ts')).figures(options);
}
