import * as z from 'zod';
import { STORED_FILES } from '../../config/stored-files.ts';
import { readText, type Source } from '../../git/source.ts';
import { type Fields, mapValues } from '../../records/record.ts';
import { DatasheetError } from '../../text/failure.ts';
import { distinct } from '../../text/order.ts';
import { formatStored } from './figures.ts';
import { block, objectByLine, parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const RELEASES_FILE = STORED_FILES.releases;
const FORMAT = 1;

/** What `release` kept of the dataset. The file holds the hashes among the figures, under the names that they have here. */
export interface Release {
  counts: Fields;
  /** The UTC day on which it was saved. A release by an older version of the tool has none. */
  date?: string;
  /** The sha256 of each file of the corpus and its sets, by path. A release by an older version of the tool has none. */
  corpus?: Record<string, string>;
  /** A hash of the records, whatever their order and their files. Absent if the external corpus was not there. */
  recordsDigest?: string;
}

const releaseSchema = z.looseObject({
  records: z.number(),
  emails: z.looseObject({}),
  date: z.iso.date().optional(),
  corpus: z.record(z.string(), z.string()).optional(),
  recordsDigest: z.string().optional(),
});
const releasesSchema = z.object({ format: z.literal(FORMAT), releases: z.record(z.string(), releaseSchema) });

/** Reads the releases. They cannot be recomputed, so a damaged file is an error, never overwritten. */
export async function readReleases(source: Source): Promise<Map<string, Release>> {
  const text = await readText(source, RELEASES_FILE);
  if (text === undefined) return new Map();
  const stored = parseStored(text);
  refuseNewer(RELEASES_FILE, stored, { format: FORMAT });
  if (releasesSchema.safeParse(stored).success) {
    const releases = mapValues((stored as Fields).releases, (release) => {
      const { date, corpus, recordsDigest, ...counts } = release as Fields;
      return { counts, date, corpus, recordsDigest } as Release;
    });
    return new Map(Object.entries(releases));
  }
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<<')) + 1;
  const message =
    'This file is damaged. Resolve any merge conflict, keeping the releases of both sides, or restore it from git.';
  throw new DatasheetError('bad-input', message, { file: RELEASES_FILE, line: conflict || undefined });
}

/** Finds the release that a version names: the one of that name, or else of that name with or without a leading "v". */
export function releaseNamed(releases: Map<string, Release>, version: string): string | undefined {
  const plain = (name: string): string => name.replace(/^v(?=\d)/i, '');
  return releases.has(version) ? version : distinct(releases.keys()).find((name) => plain(name) === plain(version));
}

export function formatReleases(releases: Map<string, Release>): string {
  const format = ({ counts, date, corpus, recordsDigest }: Release): string =>
    formatStored({
      ...counts,
      ...(date && { date }),
      ...(corpus && { corpus }),
      ...(recordsDigest && { recordsDigest }),
    });
  const byName = objectByLine(Array.from(releases, ([name, release]) => [name, format(release)]));
  return `${block('{', [`"format": ${FORMAT}`, `"releases": ${byName}`], '}')}\n`;
}
