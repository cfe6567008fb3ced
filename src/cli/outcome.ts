import type { DatasheetError } from '../model/failure.ts';
import type { Change } from '../model/figures.ts';
import type { Finding } from '../report/finding.ts';

/** A finding, or the failure that stopped the command. */
export interface Problem extends Omit<Finding, 'code'> {
  code: string;
}

/** What a command has to say, before any reporter words it. */
export interface Outcome {
  ok: boolean;
  findings?: Problem[];
  changes?: Change[];
  /** Why the job could not be finished. */
  failure?: DatasheetError;
  /** For a person, before the findings: what an edit did. */
  notes?: string[];
  /** For a person, after them. */
  summary: string[];
  /** For `--json`, beside the findings and the changes. */
  details?: object;
  /** For `--json`, in place of them. */
  json?: unknown;
}
