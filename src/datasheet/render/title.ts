import { posix } from 'node:path';

const MANY_FILES = 20;

/** Returns the dataset's name. If the config gives none, it is the first corpus file's, or with many files their folder's. */
export function datasetTitle(name: string | null, files: string[]): string {
  const [first = 'dataset'] = files;
  const path = files.length > MANY_FILES && first.includes('/') ? posix.dirname(first) : first;
  return name ?? posix.basename(path).replace(/\..*/, '');
}
