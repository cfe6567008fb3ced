import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDERS } from '../../config/stored-files.ts';
import { DatasheetError } from '../../text/failure.ts';
import { deleteScratch } from './scratch.ts';

export const EDIT_FOLDER = PRIVATE_FOLDERS.edit;
export const JOURNAL_FILE = `${EDIT_FOLDER}/journal.json`;

/** Throws if an edit is half done. A command that only reads calls this, and takes no lock. */
export function refuseUnfinishedEdit(root: string): void {
  if (!existsSync(join(root, JOURNAL_FILE))) return;
  throw new DatasheetError(
    'in-the-way',
    'An edit of this dataset is still running, or was interrupted. Run `datasheet build`, which waits for it or finishes it.',
    { file: JOURNAL_FILE },
  );
}

/** Deletes the edit's folders. The journal goes first, because it would be misread without the files beside it. */
export function deleteEditFolders(root: string): void {
  if (!existsSync(join(root, EDIT_FOLDER))) return;
  rmSync(join(root, JOURNAL_FILE), { force: true });
  deleteScratch(join(root, EDIT_FOLDER));
}
