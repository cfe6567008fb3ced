// Withheld records are kept under their corpus file's path. If that file is renamed, they must follow it.

import { posix } from 'node:path';
import { eachPiece, openCorpusFile, storageOf } from '../../dataset/corpus/open.ts';
import type { Dataset } from '../../dataset/open.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import { type FileNotes, listWithheldFiles, readNotes, withheldPath } from '../../dataset/storage/formats/withheld.ts';
import { distinct } from '../../dataset/text/order.ts';

/** The records that were withheld from one corpus file. */
export interface Withheld extends FileNotes {
  /** The file in `.withheld/` that holds them. */
  file: string;
  /** The corpus file's path when they were withheld, which is their key in the notes. */
  origin: string;
}

export interface AllWithheld {
  /** The withheld records of each file of the dataset, by that file's present path. */
  byFile: Map<string, Withheld>;
  /** The files in `.withheld/` that belong to no file of the dataset. */
  unmatched: string[];
}

export async function findWithheld(dataset: Dataset): Promise<AllWithheld> {
  const { source, config, files, sets } = dataset;
  const notes = await readNotes(source);
  const paths = distinct([
    ...[...files, ...sets].map(({ path }) => path),
    ...(config.projects ? [config.projects.from] : []),
  ]);
  const origins = new Map([...notes.keys(), ...paths].map((path) => [withheldPath(path), path]));
  const stored = (await listWithheldFiles(source)).map((file): Withheld => {
    const origin = origins.get(file) ?? file;
    return { file, origin, notes: [], kept: [], ...notes.get(origin) };
  });

  const atKnownPath = stored.filter(({ origin }) => paths.includes(origin));
  const byFile = await matchExchanged(dataset, atKnownPath);
  const unmatched: string[] = [];
  for (const withheld of stored.filter((each) => !atKnownPath.includes(each))) {
    const candidates = paths.filter((path) => !byFile.has(path) && formatOf(path) === formatOf(withheld.file));
    const renamed = await findRenamed(dataset, withheld, candidates);
    if (renamed === undefined) unmatched.push(withheld.file);
    else byFile.set(renamed, withheld);
  }
  return { byFile, unmatched };
}

/**
 * Matches the withheld files whose corpus path still exists. That path may now belong to another of the corpus's files,
 * as when two were swapped or shards were renumbered. If two would go to one file, each stays with its path.
 */
async function matchExchanged(dataset: Dataset, stored: Withheld[]): Promise<Map<string, Withheld>> {
  const corpus = dataset.files.map(({ path }) => path);
  const byFile = new Map<string, Withheld>();
  for (const withheld of stored) {
    const { origin, kept } = withheld;
    const others = corpus.filter((path) => path !== origin && formatOf(path) === formatOf(origin));
    const mayHaveMoved = corpus.includes(origin) && others.length > 0;
    const holder = mayHaveMoved ? await findHolder(dataset, kept, [origin, ...others]) : undefined;
    byFile.set(holder ?? origin, withheld);
  }
  return byFile.size === stored.length ? byFile : new Map(stored.map((each) => [each.origin, each]));
}

/** Finds the first of these files that has a record with one of the digests. */
async function findHolder(
  { source, config }: Dataset,
  digests: string[],
  paths: string[],
): Promise<string | undefined> {
  for (const path of digests.length > 0 ? paths : []) {
    for await (const { fields } of eachPiece(await openCorpusFile(source, path, config))) {
      if (fields && digests.includes(valueDigest(fields))) return path;
    }
  }
  return undefined;
}

/**
 * Finds the file that a corpus file has become: the first that has a record which stayed in it, or else the only one
 * with its name. If the notes name no such record, the only candidate is taken.
 */
async function findRenamed(
  dataset: Dataset,
  { file, kept }: Withheld,
  candidates: string[],
): Promise<string | undefined> {
  const holder = await findHolder(dataset, kept, candidates);
  if (holder !== undefined) return holder;
  const sameName = candidates.filter((path) => posix.basename(path) === posix.basename(file));
  if (sameName.length === 1) return sameName[0];
  return kept.length === 0 && candidates.length === 1 ? candidates[0] : undefined;
}

/** Names a file's format, whatever its compression and whichever of the format's endings it has. */
function formatOf(path: string): string {
  const { kind = 'jsonl' } = storageOf(path);
  if (kind === 'ndjson' || kind === 'jsonlines') return 'jsonl';
  return kind === 'tab' ? 'tsv' : kind;
}

/** Tells the user what to do with a file of withheld records that belongs to no file of the dataset. */
export function unmatchedAdvice(file: string): string {
  return `The records in ${file} came from a file that the dataset no longer has. To restore them to the file PATH, move ${file} to .withheld/PATH, and run this again. If that file exists, do not overwrite it: restore its records first, or add these to it.`;
}
