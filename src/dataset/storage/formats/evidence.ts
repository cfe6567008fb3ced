import * as z from 'zod';
import { STORED_FILES } from '../../config/stored-files.ts';
import { readText, type Source } from '../../git/source.ts';
import { type AboutRecord, AUDIT_FLAGS, CAVEAT_FORMAT, type Evidence, TASK_FLAGS } from '../../records/evidence.ts';
import { DatasheetError } from '../../text/failure.ts';
import { sortedBy } from '../../text/order.ts';
import { parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const EVIDENCE_FILES = {
  caveats: STORED_FILES.caveats,
  verdicts: STORED_FILES.verdicts,
  mutants: STORED_FILES.mutants,
};
export const EVIDENCE_KINDS = Object.keys(EVIDENCE_FILES) as (keyof Evidence)[];
const FIRST_FORMAT = 1;

const about = { project: z.string(), digest: z.string(), patchDigest: z.string().optional() };
const caveatSchema = z.object({
  id: z.string().nullable(),
  flags: z.array(z.enum(AUDIT_FLAGS)),
  filesChanged: z.number().nullable(),
  paths: z.record(z.string(), z.string()),
  mismatches: z.array(z.string()).optional(),
  evidence: z.partialRecord(z.enum(TASK_FLAGS), z.array(z.string())).optional(),
  ...about,
  commitsDigest: z.string().optional(),
  statementDigest: z.string().optional(),
  upstream: z.string().nullable(),
  maxFiles: z.number(),
  format: z.number().optional(),
});
const verdictSchema = z.object({
  id: z.string().nullable(),
  verdict: z.enum(['PASS', 'FAIL', 'SKIP']),
  reason: z.string(),
  interpreter: z.string().nullable(),
  packagesDate: z.string().nullable().optional(),
  ...about,
  passToPassDigest: z.string().optional(),
});
const mutantsSchema = z.object({
  id: z.string().nullable(),
  mutants: z.array(
    z.object({
      kind: z.enum(['undone', 'operator', 'constant', 'condition', 'return']),
      diff: z.string(),
      killedBy: z.string().nullable().optional(),
    }),
  ),
  ...about,
  passToPassDigest: z.string().optional(),
  perRecord: z.number().optional(),
});

export async function readEvidence(source: Source): Promise<Evidence> {
  return {
    caveats: await readLines(source, EVIDENCE_FILES.caveats, caveatSchema, CAVEAT_FORMAT),
    verdicts: await readLines(source, EVIDENCE_FILES.verdicts, verdictSchema, FIRST_FORMAT),
    mutants: await readLines(source, EVIDENCE_FILES.mutants, mutantsSchema, FIRST_FORMAT),
  };
}

/**
 * Reads an evidence file's rows by digest, or returns undefined if it is absent. Conflict markers are skipped, so both
 * sides of a merge conflict are read.
 */
async function readLines<Row extends AboutRecord>(
  source: Source,
  file: string,
  schema: z.ZodType<Row>,
  format: number,
): Promise<Map<string, Row> | undefined> {
  const text = await readText(source, file);
  if (text === undefined) return undefined;
  const rows = new Map<string, Row>();
  const [compiled, known] = [z.compile(schema), { format }];
  for (const [index, line] of text.split('\n').entries()) {
    if (/^(\s*$|[<=>|]{7})/.test(line)) continue;
    const stored = parseStored(line);
    refuseNewer(file, stored, known);
    const row = compiled.safeParse(stored).data;
    if (!row)
      throw new DatasheetError(
        'bad-input',
        'This line is damaged. Delete it, and its record counts as not yet looked at.',
        { file, line: index + 1 },
      );
    rows.set(row.digest, row);
  }
  return rows;
}

export function formatEvidence(rows: Iterable<AboutRecord & { format?: number }>): string {
  return sortedBy(rows, ({ id, digest }) => `${id}\0${digest}`)
    .map((row) => `${JSON.stringify({ ...row, format: row.format ?? FIRST_FORMAT })}\n`)
    .join('');
}
