import type { Figures } from './model/figures.ts';
import type { BuildOptions, BuildReport, CheckOptions, FiguresOptions, Report } from './report/api.ts';

export { DatasheetError, type FailureCode } from './model/failure.ts';
export type {
  Caveats,
  Change,
  Concentration,
  CustomFigure,
  CustomRow,
  Emails,
  FieldRow,
  Figures,
  PartFigures,
  Portion,
  Row,
  Stats,
  WindowRow,
} from './model/figures.ts';
export type { Progress } from './model/progress.ts';
export type { Question } from './model/questions.ts';
export type { BuildOptions, BuildReport, CheckOptions, FiguresOptions, Report } from './report/api.ts';
export type { Code, DiffLine, Finding } from './report/finding.ts';

/**
 * Writes the datasheet, the attribution, the licence texts and the lock. With an error among the
 * findings nothing is written. Rejects with a `DatasheetError` when the job cannot be done.
 */
export async function build(options: BuildOptions = {}): Promise<BuildReport> {
  return (await import('./build/build.ts')).runBuild(options);
}

/** Fails if a build would change anything. Uses no network, and writes nothing in the dataset. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  return (await import('./check/check.ts')).check(options);
}

/** The figures that templates see. Never judges, fetches or writes an output. */
export async function figures(options: FiguresOptions = {}): Promise<Figures> {
  return (await import('./query/figures.ts')).figures(options);
}
