import { posix } from 'node:path';
import * as z from 'zod';
import { MARKER } from '../../config/output-files.ts';
import { PRIVATE_FOLDERS } from '../../config/stored-files.ts';
import type { Source } from '../../git/source.ts';
import { arrayByLine, block, objectByLine, parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const WITHHELD_FOLDER = PRIVATE_FOLDERS.withheld;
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

const notesSchema = z.object({
  files: z.record(z.string(), z.array(noteSchema)),
  kept: z.record(z.string(), z.array(z.string())).optional(),
});

/** The notes for one corpus file. */
export interface FileNotes {
  notes: Note[];
  /** The digests of a few records that stayed in the file, by which it can be recognised after a rename. */
  kept: string[];
}

/** Where a withheld record was, and why it left. A record that has no note is restored at the end of its file. */
export type Note = z.output<typeof noteSchema>;

/** Returns the path in `.withheld/` that holds a corpus file's withheld records, in that file's own format. */
export function withheldPath(corpusFile: string): string {
  return posix.join(WITHHELD_FOLDER, corpusFile.replace(/\.\.\//g, '__/'));
}

/** Lists the files in `.withheld/` that hold records. A file manager's own files, such as .DS_Store, do not. */
export async function listWithheldFiles(source: Source): Promise<string[]> {
  const paths = (await source.list(WITHHELD_FOLDER)).map(({ path }) => path);
  return paths.filter((path) => !/\/(\.gitignore|\.notes\.json|\.DS_Store|Thumbs\.db|desktop\.ini)$/.test(path));
}

/** Reads the notes on withheld records, by corpus file. A missing or damaged file of notes gives an empty map. */
export async function readNotes(source: Source): Promise<Map<string, FileNotes>> {
  const stored = parseStored((await source.read(NOTES_FILE)) ?? '');
  refuseNewer(NOTES_FILE, stored, { format: FORMAT });
  const { files = {}, kept = {} } = notesSchema.safeParse(stored).data ?? {};
  const keptByFile = new Map(Object.entries(kept));
  return new Map(Object.entries(files).map(([file, notes]) => [file, { notes, kept: keptByFile.get(file) ?? [] }]));
}

export function formatNotes(all: Map<string, FileNotes>): string {
  const files = objectByLine(Array.from(all, ([file, { notes }]) => [file, arrayByLine(notes)]));
  const kept = objectByLine(Array.from(all, ([file, each]) => [file, JSON.stringify(each.kept)]));
  return `${block('{', [`"format": ${FORMAT}`, `"files": ${files}`, `"kept": ${kept}`], '}')}\n`;
}
