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
export { build } from './pipeline/build.ts';
export { check } from './pipeline/check.ts';
export { figures } from './pipeline/figures.ts';
