import * as z from 'zod';
import { isFields } from '../../records/record.ts';
import { DatasheetError } from '../../text/failure.ts';
import { refuseNewer } from './version.ts';

/** The format of the report that `grade` writes. A report of SWE-bench's harness has none. */
export const REPORT_FORMAT = 1;

const gradedSchema = z.object({
  id: z.string(),
  digest: z.string(),
  patchDigest: z.string().optional(),
  model: z.string().optional(),
});

/** A record as it was when its answer was graded, and the model that answered. */
export type GradedRecord = z.output<typeof gradedSchema>;

/** Reads which records a report of `grade` is about. Any other JSON has none. */
export function gradedRecords(file: string, json: unknown): GradedRecord[] {
  if (!isFields(json) || typeof json.format !== 'number' || !('results' in json || 'resolved_ids' in json)) return [];
  refuseNewer(file, json, { format: REPORT_FORMAT });
  const graded = z.array(gradedSchema).safeParse(json.results).data;
  if (graded) return graded;
  const message = "This report's `results` are damaged, so its records cannot be checked. Run `grade` again.";
  throw new DatasheetError('bad-input', message, { file });
}
