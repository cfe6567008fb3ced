import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MARKER } from '../../dataset/config/output-files.ts';
import { MINING_FOLDER } from '../../dataset/storage/formats/mining.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';

const IGNORE_ALL = `# ${MARKER}. The miner's salt and progress stay out of git.\n*\n`;

/** Creates the folder of the miner's private files, which ignores itself in git, and returns its path. */
export function openPrivateFolder(root: string): string {
  const folder = resolve(root, MINING_FOLDER);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    const message = 'The miner keeps its private files in a folder of this name. Move this file out of the way.';
    throw new DatasheetError('in-the-way', message, { file: MINING_FOLDER });
  }
  mkdirSync(folder, { recursive: true });
  const ignoreFile = join(folder, '.gitignore');
  // A killed command can leave the file empty.
  if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size) writeFileSync(ignoreFile, IGNORE_ALL);
  return folder;
}
