import * as z from 'zod';
import { LOCK_FILE } from '../../config/output-files.ts';
import { readLeniently, type Source } from '../../git/source.ts';
import type { Fields } from '../../records/record.ts';
import { escapesFolder } from '../../text/paths.ts';
import { formatStored } from './figures.ts';
import { contentsSchema } from './file-contents.ts';
import { arrayByLine, block, objectByLine, parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

const FORMAT = 1;
/** The version of the outputs' rendering. Raise it only when a release of the tool changes the bytes of an output. */
export const RENDER_REVISION = 5;

const optionalText = z.string().optional();
const flag = z.boolean().optional();

/** A corpus file as it is on the disk, with the sha256 of its raw bytes. */
const storedSchema = z.object({
  path: z.string(),
  split: optionalText,
  set: optionalText,
  isArray: flag,
  shape: z
    .object({ kind: z.enum(['record', 'list', 'keyed', 'columns', 'other']), path: z.array(z.string()) })
    .optional(),
  contents: contentsSchema.optional(),
  sha256: z.string(),
});

export type StoredFile = z.output<typeof storedSchema>;

/** What a build needs, besides the figures, to run without the records. Only an external corpus stores this. */
const externalSchema = z.object({
  /** A digest of each setting that the figures depend on. */
  settings: z.record(z.string(), z.string()),
  files: z.array(z.string()),
  stored: z.array(storedSchema),
  /** The text of the `example` block, if some template shows it. */
  example: optionalText,
  /** The hash of all the records, if the build needed it to tell whether they are a release's. */
  recordsDigest: optionalText,
  /** The sha256 of the raw bytes of each text file with CRLF line ends, to compare with a Git LFS pointer. */
  rawDigests: z.record(z.string(), z.string()).optional(),
  unchecked: z.number(),
  /** The sets whose licences could not be reviewed. */
  unreviewedSets: z.array(z.string()).optional(),
  roles: z.record(z.string(), z.object({ records: z.number(), columns: z.array(z.string()) })),
  /** The fields that hold only dates. */
  dateFields: z.array(z.string()).optional(),
  nestedFields: z.array(z.object({ value: z.string(), records: z.number(), types: z.array(z.string()) })).optional(),
  claims: z.array(
    z.object({
      project: optionalText,
      url: optionalText,
      commit: optionalText,
      isRef: flag,
      file: optionalText,
      locations: z.array(z.string()).optional(),
      license: optionalText,
      identified: optionalText,
      dates: z.object({ first: z.string(), last: z.string() }).optional(),
      records: z.number(),
      isOutside: flag,
    }),
  ),
});

export type ExternalCorpusInfo = z.output<typeof externalSchema>;

const lockSchema = z.object({
  format: z.literal(FORMAT),
  render: z.number(),
  /** Each corpus file's sha256. */
  corpus: z.record(z.string(), z.string()),
  /** The folder that holds the licence texts, so that a build can find them after the config names another folder. */
  licenses: z
    .string()
    .refine((path) => !escapesFolder(path))
    .nullable(),
  /** The exports that the build wrote. The tool may overwrite them even if they have lost its "generated" marker. */
  exports: z.array(z.string()).default([]),
  figures: z.looseObject({}),
  /** For each overlap among the figures, a hash of the records that were compared. */
  compared: z.record(z.string(), z.string()).optional(),
  /** A hash of each typed number that was once a figure, and no longer equals it. */
  outdated: z.array(z.string()).optional(),
  external: externalSchema.optional(),
});

/** The content of the lock file: the last build's figures and corpus hashes. */
export type Lock = z.output<typeof lockSchema>;

/** Reads the lock. Returns undefined if there is none, or if it is damaged, as by a merge conflict. */
export async function readLock(source: Source): Promise<Lock | undefined> {
  const stored = parseStored((await source.read(LOCK_FILE)) ?? '');
  refuseNewer(LOCK_FILE, stored, { format: FORMAT, render: RENDER_REVISION });
  return lockSchema.safeParse(stored).data;
}

interface LockContent {
  corpus: Map<string, string>;
  licenses: string | null;
  exports: string[];
  counts: Fields;
  compared: Record<string, string>;
  outdated: string[];
  external?: ExternalCorpusInfo;
  /** A short hash for each record that has passed the held-out check. */
  heldOut?: string[];
}

export function formatLock({
  corpus,
  licenses,
  exports,
  counts,
  compared,
  outdated,
  external,
  heldOut,
}: LockContent): string {
  const lines = [
    `"format": ${FORMAT}`,
    `"render": ${RENDER_REVISION}`,
    `"corpus": ${objectByLine([...corpus].map(([file, digest]) => [file, JSON.stringify(digest)]))}`,
    `"licenses": ${JSON.stringify(licenses)}`,
    `"exports": ${JSON.stringify(exports)}`,
    `"figures": ${formatStored(counts)}`,
    ...(Object.keys(compared).length > 0 ? [`"compared": ${formatStored(compared)}`] : []),
    ...(outdated.length > 0 ? [`"outdated": ${arrayByLine(outdated)}`] : []),
    ...(external ? [`"external": ${formatExternal(external)}`] : []),
    ...(heldOut ? [`"heldOut": ${arrayByLine(heldOut)}`] : []),
  ];
  return `${block('{', lines, '}')}\n`;
}

function formatExternal({ claims, files, stored, ...rest }: ExternalCorpusInfo): string {
  return objectByLine([
    ['claims', arrayByLine(claims)],
    ['files', arrayByLine(files)],
    ['stored', arrayByLine(stored)],
    ...Object.entries(rest).flatMap(([key, value]) =>
      value === undefined ? [] : [[key, formatStored(value)] as const],
    ),
  ]);
}

/**
 * Reads the hashes of the records that have passed the held-out check. It scans the lock's text instead of parsing it,
 * so that a merge conflict loses none.
 */
export async function readHeldOutMarks(source: Source): Promise<Set<string>> {
  const [, list = ''] = (await readLeniently(source, LOCK_FILE)).split(/"heldOut": ?\[(.*)/s);
  return new Set(list.match(/(?<=")[\da-f]{16}(?=")/g));
}
