import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MARKER } from '../../config/output-files.ts';
import { PRIVATE_FOLDERS } from '../../config/stored-files.ts';
import { DatasheetError } from '../../text/failure.ts';

const CONTENTS = { mining: "The miner's salt and progress", grading: "The grader's results and output" };

/** Creates a folder of a command's private files, which ignores itself in git, and returns its path. */
export function openPrivateFolder(root: string, kind: keyof typeof CONTENTS): string {
  const [name, contents] = [PRIVATE_FOLDERS[kind], CONTENTS[kind]];
  const folder = resolve(root, name);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    const message = `${contents} go in a folder of this name. Move this file out of the way.`;
    throw new DatasheetError('in-the-way', message, { file: name });
  }
  mkdirSync(folder, { recursive: true });
  const ignoreFile = join(folder, '.gitignore');
  // A killed command can leave the file empty.
  if (!statSync(ignoreFile, { throwIfNoEntry: false })?.size)
    writeFileSync(ignoreFile, `# ${MARKER}. ${contents} stay out of git.\n*\n`);
  return folder;
}
