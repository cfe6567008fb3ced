import * as z from 'zod';
import { DatasheetError } from '../model/failure.ts';
import type { Fields } from '../model/record.ts';
import { readText, type Source } from '../source/source.ts';
import { formatStored } from './figures.ts';
import { block, objectByLine, parseStored } from './json.ts';
import { refuseNewer } from './version.ts';

export const RELEASES_FILE = 'releases.json';
const FORMAT = 1;

const figuresSchema = z.looseObject({ records: z.number(), emails: z.looseObject({}) });
const releasesSchema = z.object({ format: z.literal(FORMAT), releases: z.record(z.string(), figuresSchema) });

/** Reads each release's stored figures. They cannot be recomputed, so a damaged file is an error, never overwritten. */
export async function readReleases(source: Source): Promise<Map<string, Fields>> {
  const text = await readText(source, RELEASES_FILE);
  if (text === undefined) return new Map();
  const stored = parseStored(text);
  refuseNewer(RELEASES_FILE, stored, { format: FORMAT });
  if (releasesSchema.safeParse(stored).success)
    return new Map(Object.entries((stored as { releases: Record<string, Fields> }).releases));
  const conflict = text.split('\n').findIndex((line) => line.startsWith('<<<<<<<')) + 1;
  const message =
    'This file is damaged. Resolve any merge conflict, keeping the releases of both sides, or restore it from git.';
  throw new DatasheetError('bad-input', message, { file: RELEASES_FILE, line: conflict || undefined });
}

export function formatReleases(releases: Map<string, Fields>): string {
  const byName = objectByLine(Array.from(releases, ([name, counts]) => [name, formatStored(counts)]));
  return `${block('{', [`"format": ${FORMAT}`, `"releases": ${byName}`], '}')}\n`;
}
