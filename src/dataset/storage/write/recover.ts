import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from '../../git/git.ts';
import { DatasheetError } from '../../text/failure.ts';
import { applyJournal, canUndo, keepAppendedLines, requireNoWriter, undoJournal } from './apply.ts';
import { freeName } from './free-name.ts';
import { type Journal, readJournal, type Step, saveJournal } from './journal.ts';
import { isChanged, isDone, pathsOf } from './step.ts';
import { deleteEditFolders, JOURNAL_FILE } from './unfinished.ts';

/**
 * Finishes or undoes the edit of a command that was killed, and returns notes for the user. `key` identifies the
 * command that is about to run. If it is the killed one again, the edit is undone, so that the command runs as if once.
 */
export async function recoverEdit(root: string, key?: string): Promise<string[]> {
  await refuseCommittedJournal(root);
  const journal = readJournal(root);
  await keepAppendedLines(root, journal, true);
  const changed = journal.steps.filter((step) => !isDone(root, step) && isChanged(root, step));
  const isRerun = key !== undefined && journal.key === key;
  const shouldUndo = (isRerun || changed.length > 0) && canUndo(root, journal);

  const keptAs: string[] = [];
  if (shouldUndo) await undoJournal(root, journal);
  else {
    await requireNoWriter(root, journal);
    keptAs.push(...setAside(root, journal, changed));
    applyJournal(root, journal);
    await keepAppendedLines(root, journal);
  }
  deleteEditFolders(root);

  // A journal without a key is itself an undo.
  const isUndone = shouldUndo === (journal.key !== undefined);
  const command = `\`datasheet ${journal.command}\` was interrupted`;
  const outcome = isUndone ? `Its edit is now undone${isRerun ? '' : ', so run it again'}` : 'Its edit is now finished';
  return [
    `${command}. ${outcome}.`,
    ...keptAs.map(
      (name) => `A file changed in the meantime, and is kept as ${name}. Copy its changes back, and delete it.`,
    ),
  ];
}

/** Renames the files that someone changed before their steps were done, so that the steps can go ahead. */
function setAside(root: string, journal: Journal, changed: Step[]): string[] {
  const moved = changed.find((step) => step.before && step.after && !existsSync(pathsOf(root, step).target));
  if (moved) {
    throw new DatasheetError(
      'in-the-way',
      `\`datasheet ${journal.command}\` was interrupted before it changed this file, which has since been moved or deleted. Put back all that you moved, run this again, and then move it.`,
      { file: moved.file },
    );
  }
  const keptAs: string[] = [];
  for (const step of changed) {
    const { target } = pathsOf(root, step);
    if (existsSync(target)) {
      const name = freeName(root, `${step.file}.orig`);
      renameSync(target, join(root, name));
      keptAs.push(name);
    }
    step.before = null;
  }
  journal.steps = journal.steps.filter(({ before, after }) => before || after);
  if (changed.length > 0) saveJournal(root, journal);
  return keptAs;
}

/** A journal that came with a commit, as in a pull request, could otherwise make a build overwrite any file. */
async function refuseCommittedJournal(root: string): Promise<void> {
  const listing = await tryGit(['ls-files', '--', JOURNAL_FILE], { cwd: root }).catch(() => undefined);
  if (!listing?.ok || listing.stdout.length === 0) return;
  throw new DatasheetError(
    'bad-input',
    'The record of an interrupted edit must not be in git. Run `git rm -r --cached .datasheet-edit`, and delete that folder unless the edit was yours.',
    { file: JOURNAL_FILE },
  );
}
