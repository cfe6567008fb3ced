import { posix } from 'node:path';

/** Returns the dataset's name, or the first corpus file's name if the config gives none. */
export function datasetTitle(name: string | null, [firstFile = 'dataset']: string[]): string {
  return name ?? posix.basename(firstFile).replace(/\..*/, '');
}
