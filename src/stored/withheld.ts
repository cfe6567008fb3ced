import { posix } from 'node:path';
import * as z from 'zod';
import { MARKER } from '../model/plan.ts';
import type { Source } from '../source/source.ts';
import { arrayByLine, block, objectByLine, parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const WITHHELD_FOLDER = '.withheld';
export const WITHHELD_IGNORE = {
  file: `${WITHHELD_FOLDER}/.gitignore`,
  text: `# ${MARKER}. Withheld records stay out of git.\n*\n`,
};
export const NOTES_FILE = `${WITHHELD_FOLDER}/.notes.json`;
const FORMAT = 1;

const noteSchema = z.object({
  digest: z.string(),
  /** The record's index in the corpus file as it would be with every withheld record put back. */
  slot: z.number(),
  reason: z.string(),
});

/** Where a withheld record was, and why it left. A record that has no note is restored at the end of its file. */
export type Note = z.output<typeof noteSchema>;

/** Returns the path in `.withheld/` that holds a corpus file's withheld records, in that file's own format. */
export function withheldPath(corpusFile: string): string {
  return posix.join(WITHHELD_FOLDER, corpusFile.replace(/\.\.\//g, '__/'));
}

/** Reads the notes on withheld records, by corpus file. A missing or damaged file of notes gives an empty map. */
export async function readNotes(source: Source): Promise<Map<string, Note[]>> {
  const stored = parseStored((await source.read(NOTES_FILE)) ?? '');
  refuseNewer(NOTES_FILE, stored, { format: FORMAT });
  return new Map(
    Object.entries(z.object({ files: z.record(z.string(), z.array(noteSchema)) }).safeParse(stored).data?.files ?? {}),
  );
}

export function formatNotes(notes: Map<string, Note[]>): string {
  const files = objectByLine(Array.from(notes, ([file, rows]) => [file, arrayByLine(rows)]));
  return `${block('{', [`"format": ${FORMAT}`, `"files": ${files}`], '}')}\n`;
}
