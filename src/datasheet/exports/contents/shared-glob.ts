import { posix } from 'node:path';
import type { DescribedFile } from './describe-files.ts';
import { hasRecords } from './file-formats.ts';

/** A glob that the loaders read as this tool does: a plain folder, perhaps any depth of folders, and a name with `*`. */
const SHARED_GLOB = /^(\w[\w.-]*\/)+(\*\*\/)?[\w.-]*\*[\w.-]*\.(jsonl?|csv|tsv|parquet)(\.gz|\.zst)?$/;
/** The globs of `load_dataset` skip a folder whose name starts with two underscores, and the Hub's own JSON files. */
const SKIPPED = /\/__|\/(config|dataset_infos?|dataset_dict)\.json$/;

/** Returns the glob in a `corpus` setting, if a loader would find exactly these files with it. */
export function sharedGlob(patterns: string | readonly string[], files: DescribedFile[]): string | undefined {
  const [glob = '', ...others] = [patterns].flat().map(posix.normalize);
  const areAllFound = files.every((file) => hasRecords(file) && !SKIPPED.test(file.path));
  return others.length === 0 && SHARED_GLOB.test(glob) && areAllFound ? glob : undefined;
}
