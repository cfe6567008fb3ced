import * as z from 'zod';
import type { Figures } from '../model/figures.ts';
import { escapesFolder } from '../model/project.ts';
import { skim } from '../model/text.ts';
import type { Source } from '../source/source.ts';
import { formatCounts } from './counts.ts';
import { block, objectByLine, parseStored } from './rows.ts';
import { refuseNewer } from './version.ts';

export const LOCK_FILE = 'datasheet.lock.json';
const FORMAT = 1;
/** Raised only by a release that changes the bytes of an output. */
export const RENDER_REVISION = 1;

const lockSchema = z.object({
  format: z.literal(FORMAT),
  render: z.number(),
  /** Each corpus file's sha256. */
  corpus: z.record(z.string(), z.string()),
  /** The folder that holds the licence texts, so that it can follow a change of config. */
  licenses: z
    .string()
    .refine((path) => !escapesFolder(path))
    .nullable(),
  figures: z.looseObject({}),
});

/** What the last build saw. */
export type Lock = z.output<typeof lockSchema>;

/** Nothing if there is no lock, or if it is damaged, as by a merge conflict. */
export async function readLock(source: Source): Promise<Lock | undefined> {
  const stored = parseStored((await source.read(LOCK_FILE)) ?? '');
  refuseNewer(LOCK_FILE, stored, { format: FORMAT, render: RENDER_REVISION });
  return lockSchema.safeParse(stored).data;
}

export interface LockContent {
  corpus: Map<string, string>;
  licenses: string | null;
  figures: Figures;
  /** A mark for each record that has passed the held-out check. */
  heldOut?: string[];
}

export function formatLock({ corpus, licenses, figures, heldOut }: LockContent): string {
  const lines = [
    `"format": ${FORMAT}`,
    `"render": ${RENDER_REVISION}`,
    `"corpus": ${objectByLine([...corpus].map(([file, digest]) => [file, JSON.stringify(digest)]))}`,
    `"licenses": ${JSON.stringify(licenses)}`,
    `"figures": ${formatCounts(figures)}`,
    ...(heldOut
      ? [
          `"heldOut": ${block(
            '[',
            heldOut.map((mark) => `"${mark}"`),
            ']',
          )}`,
        ]
      : []),
  ];
  return `${block('{', lines, '}')}\n`;
}

/** The records that have passed the held-out check. Read line by line, so that a merge conflict loses none. */
export async function readHeldOutMarks(source: Source): Promise<Set<string>> {
  const [, list = ''] = skim((await source.read(LOCK_FILE)) ?? new Uint8Array()).split(/"heldOut": ?\[(.*)/s);
  return new Set(list.match(/(?<=")[\da-f]{16}(?=")/g));
}
