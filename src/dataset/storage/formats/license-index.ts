import * as z from 'zod';
import { LICENSE_FOLDER_FILES } from '../../config/output-files.ts';
import { citationKey } from '../../records/citation.ts';
import { isFields } from '../../records/record.ts';
import { decodeLeniently } from '../../text/decode.ts';
import { sortedBy } from '../../text/order.ts';
import { escapesFolder } from '../../text/paths.ts';
import { arrayByLine, block, parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const LICENSE_INDEX_FILE = LICENSE_FOLDER_FILES.index;
/**
 * Format 2 adds `locations`, the `scope` of a text, declarations and `noneFound`. An index with none of them stays
 * format 1.
 */
const FORMAT = 2;

export const textSchema = z.object({
  kind: z.enum(['license', 'referenced', 'notice', 'declaration']),
  path: z.string(),
  scope: z.string().optional(),
  sha256: z.string(),
});

const entrySchema = z
  .object({
    project: z.string(),
    commit: z.string(),
    file: z.string().optional(),
    locations: z.array(z.string()).optional(),
    /** The revision of the rules that chose the texts. When the rules are revised, the texts are fetched again. */
    rules: z.number(),
    /** The commit was read, and has no licence. Any texts are notices. */
    noneFound: z.literal(true).optional(),
    texts: z.array(
      textSchema.extend({
        /** The path of the stored copy, relative to the licence folder. */
        copy: z.string().refine((path) => !escapesFolder(path)),
      }),
    ),
  })
  .refine(({ noneFound = false, texts }) => noneFound === texts.every(({ kind }) => kind === 'notice'));

export type IndexEntry = z.output<typeof entrySchema>;

/**
 * Parses the index of licence texts, or returns undefined if the file is not one. If the JSON is broken, as by a merge
 * conflict, it is read line by line, which keeps the entries of both sides.
 */
export function parseIndex(bytes: Uint8Array, file: string): IndexEntry[] | undefined {
  const text = decodeLeniently(bytes);
  const stored = parseStored(text);
  const whole = isFields(stored) && Array.isArray(stored.citations) ? stored.citations : undefined;
  if (whole) refuseNewer(file, stored, { format: FORMAT });
  else if (!/^ *"citations": \[/m.test(text)) return undefined;
  const rows = whole ?? text.split('\n').map((line) => parseStored(line.replace(/,$/, '')));
  return rows.flatMap((row) => entrySchema.safeParse(row).data ?? []);
}

export function formatIndex(entries: Iterable<IndexEntry>): string {
  // Each entry is copied, so that its keys are always in this order.
  const rows = sortedBy(entries, citationKey).map(({ project, commit, file, locations, rules, noneFound, texts }) => ({
    project,
    commit,
    file,
    locations,
    rules,
    noneFound,
    texts,
  }));
  const isFormat2 = ({ locations, noneFound, texts }: IndexEntry): boolean =>
    Boolean(locations || noneFound || texts.some(({ kind, scope }) => scope || kind === 'declaration'));
  const format = rows.some(isFormat2) ? FORMAT : 1;
  return `${block('{', [`"format": ${format}`, `"citations": ${arrayByLine(rows)}`], '}')}\n`;
}
