// An edit's journal lists the files to replace. It is saved before the first is touched, so that a later command can
// finish or undo the edit.

import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { DatasheetError } from '../../text/failure.ts';
import { parseStored } from '../formats/json.ts';
import { refuseNewer } from '../formats/version.ts';
import { JOURNAL_FILE } from './unfinished.ts';

const FORMAT = 2;

const version = z.object({ size: z.number(), sha256: z.string(), key: z.hex().length(32).optional() }).nullable();
const stepSchema = z.object({
  /** The path from the dataset's folder. */
  file: z.string(),
  /** What the edit read. Null if the step creates the file. */
  before: version,
  /** What the edit writes. Null if the step deletes the file. */
  after: version,
  /** Names the step's two files in the edit's folder: `ID.new` until it is put in place, and `ID.old` afterwards. */
  id: z.string().regex(/^\w+$/),
  /** How many of the bytes that another program appended to the old file have been copied to the new one. */
  copied: z.number(),
});
const journalSchema = z.object({
  /** The command that made the edit, without its arguments, which may be a name or an address that must be forgotten. */
  command: z.string(),
  /** A hash that is equal for a later run of the same command. An undo has none. */
  key: z.string().optional(),
  steps: z.array(stepSchema),
});

export type Step = z.output<typeof stepSchema>;
export type Journal = z.output<typeof journalSchema>;

export function saveJournal(root: string, journal: Journal): void {
  const path = join(root, JOURNAL_FILE);
  writeFileSync(`${path}.new`, JSON.stringify({ format: FORMAT, ...journal }), { flush: true });
  renameSync(`${path}.new`, path);
}

export function readJournal(root: string): Journal {
  const stored = parseStored(readFileSync(join(root, JOURNAL_FILE)));
  refuseNewer(JOURNAL_FILE, stored, { format: FORMAT });
  const journal = journalSchema.safeParse(stored).data;
  if (journal) return journal;
  throw new DatasheetError(
    'bad-input',
    'This record of an interrupted edit is damaged. The .old and .new files beside it are versions of your files. Copy back any that you need, and move the folder away.',
    { file: JOURNAL_FILE },
  );
}
