import type { BuildOptions, BuildReport, CheckOptions, FiguresOptions, Report } from './model/api.ts';
import type { Figures } from './model/figures.ts';

export type { BuildOptions, BuildReport, CheckOptions, FiguresOptions, Report } from './model/api.ts';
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
export type { Code, DiffLine, Finding } from './model/finding.ts';
export type { Progress } from './model/progress.ts';
export type { Question } from './model/questions.ts';

/**
 * Writes the datasheet, the attribution, the licence texts and the lock. With an error among the
 * findings nothing is written. Rejects with a `DatasheetError` when the job cannot be done.
 */
export async function build(options: BuildOptions = {}): Promise<BuildReport> {
  return (await import('./pipeline/rebuild.ts')).rebuild(options);
}

/** Fails if a build would change anything. Uses no network, and writes nothing in the dataset. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  return (await import('./pipeline/check.ts')).check(options);
}

/** The figures that templates see. Never judges, fetches or writes an output. */
export async function figures(options: FiguresOptions = {}): Promise<Figures> {
  return (await import('./pipeline/figures.ts')).figures(options);
}
