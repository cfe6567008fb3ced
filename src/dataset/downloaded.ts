// Works out how much of an external dataset has been downloaded.

import picomatch from 'picomatch';
import { hashRecordSettings } from './config/record-settings.ts';
import type { CorpusFile } from './corpus/files.ts';
import { normalizedPattern } from './corpus/glob.ts';
import type { Corpus } from './count/count-records.ts';
import { lfsPointerAt } from './git/lfs.ts';
import type { Source } from './git/source.ts';
import type { Lock } from './storage/formats/lock.ts';
import { DatasheetError } from './text/failure.ts';
import { listed } from './text/phrases.ts';

type ExternalDataset = Corpus & { sets: CorpusFile[]; lock?: Lock };

/** Lists the sets of an external dataset that have no file, or have not been downloaded in full. */
export async function absentSets({ source, records = source, config, sets, lock }: ExternalDataset): Promise<string[]> {
  const isSameSets = lock?.external?.settings.sets === hashRecordSettings(config).sets;
  const locked = isSameSets
    ? Object.keys(lock?.corpus ?? {}).filter((path) => !lock?.external?.files.includes(path))
    : [];
  const absent: string[] = [];
  for (const [name, { corpus }] of Object.entries(config.sets)) {
    const paths = sets.filter(({ set }) => set === name).map(({ path }) => path);
    const isInSet = picomatch([corpus].flat().map(normalizedPattern));
    if (paths.length === 0) absent.push(name);
    for (const path of new Set([...paths, ...locked.filter((path) => isInSet(path))]))
      if (!(await isDownloaded(records, path))) absent.push(name);
  }
  return absent;
}

/**
 * Whether all of an external corpus's files are missing. Throws if only some are, because figures from part of a corpus
 * would be wrong.
 */
export async function isAbsent({ source, records = source, config, files, lock }: ExternalDataset): Promise<boolean> {
  const absent: string[] = [];
  for (const { path } of files) if (!(await isDownloaded(records, path))) absent.push(path);
  if (absent.length === files.length) return true;
  // A glob matches only the files that were downloaded, so also look for the files that the lock lists.
  const isSameCorpus = lock?.external?.settings.corpus === hashRecordSettings(config).corpus;
  const paths = new Set(files.map(({ path }) => path));
  const missing = [...absent, ...(lock?.external?.files ?? []).filter((path) => isSameCorpus && !paths.has(path))];
  if (missing.length === 0) return false;
  const remedy = `Download ${missing.length === 1 ? 'it' : 'them'}; or if the corpus has shrunk, delete datasheet.lock.json and build.`;
  throw new DatasheetError(
    'bad-input',
    `Only part of the external corpus is here: it lacks ${listed(missing, { limit: 5 })}. ${remedy}`,
    config.placeOf('corpus'),
  );
}

export async function hasLfsPointer(source: Source, files: CorpusFile[]): Promise<boolean> {
  for (const { path } of files) if (await lfsPointerAt(source, path)) return true;
  return false;
}

/** Whether the file exists and holds real content, not a Git LFS pointer. */
export async function isDownloaded(source: Source, path: string): Promise<boolean> {
  return (await source.open(path)) !== undefined && (await lfsPointerAt(source, path)) === undefined;
}
