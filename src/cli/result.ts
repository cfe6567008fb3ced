import type { Change } from '../dataset/records/figures.ts';
import type { Finding } from '../dataset/report/finding.ts';
import type { DatasheetError } from '../dataset/text/failure.ts';

/** A finding, or the failure that stopped the command. */
export interface Problem extends Omit<Finding, 'code'> {
  code: string;
}

/** The result of a command, which a reporter then formats as text, JSON or GitHub annotations. */
export interface CommandResult {
  ok: boolean;
  findings?: Problem[];
  changes?: Change[];
  /** Why the job could not be finished. */
  failure?: DatasheetError;
  /** Lines of text to print before the findings, which say what an edit did. */
  notes?: string[];
  /** Lines of text to print after the findings. */
  summary: string[];
  /** If set, the findings are cut to fit one screen, and this command is named as the way to see them all. */
  fullReport?: string;
  /** Extra keys that `--json` prints beside the findings and the changes. */
  details?: object;
  /** If set, `--json` prints this value alone, without the findings, the changes or the details. */
  json?: unknown;
}
