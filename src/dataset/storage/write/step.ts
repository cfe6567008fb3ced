// Replaces one file of an edit. The old file is kept under a second name, so that a line which another program appends
// to it, even at the moment of the replacement, can be copied to the new file.

import { randomBytes } from 'node:crypto';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { storageOf } from '../../corpus/open.ts';
import { DatasheetError, hasCode } from '../../text/failure.ts';
import { readRange, sizeOf, startsWithVersion } from './file-version.ts';
import type { Step } from './journal.ts';
import { linkOrCopy, moveAway, replaceFile } from './replace-file.ts';
import { findSideFolder, makeSideFolder, sideFolderName } from './scratch.ts';
import { EDIT_FOLDER } from './unfinished.ts';

export function newStepId(): string {
  return randomBytes(6).toString('hex');
}

/** Gives a new step a side folder beside its file, if that file is on another file system than the edit's folder. */
export function makeStepFolder(root: string, { file, id }: Step): void {
  const scratch = join(root, EDIT_FOLDER);
  let parent = dirname(resolve(root, file));
  while (!existsSync(parent)) parent = dirname(parent);
  if (parent !== root && !canRename(join(scratch, id), join(parent, sideFolderName(scratch, id))))
    makeSideFolder(scratch, id, parent);
}

export function pathsOf(root: string, { file, id }: Step): { target: string; draft: string; backup: string } {
  const sideFolder = findSideFolder(join(root, EDIT_FOLDER), id);
  if (sideFolder !== undefined && !existsSync(sideFolder)) {
    const message = `An interrupted edit keeps its versions of this file in ${sideFolder}, which is not there. Mount or restore that folder, and run this again.`;
    throw new DatasheetError('in-the-way', message, { file });
  }
  const stem = join(sideFolder ?? join(root, EDIT_FOLDER), id);
  return { target: resolve(root, file), draft: `${stem}.new`, backup: `${stem}.old` };
}

export function isDone(root: string, step: Step): boolean {
  const { draft, backup } = pathsOf(root, step);
  return step.after ? !existsSync(draft) : existsSync(backup);
}

/** Whether someone has changed the step's file, other than by appending to it. */
export function isChanged(root: string, step: Step): boolean {
  const { target } = pathsOf(root, step);
  const [expected, other] = isDone(root, step) ? [step.after, step.before] : [step.before, step.after];
  if (!startsWithVersion(target, expected)) return true;
  // `git checkout` can put the other version in place, and that looks like an append if it only has more lines.
  return expected !== null && other !== null && other.size > expected.size && startsWithVersion(target, other);
}

export function applyStep(root: string, step: Step): void {
  const { target, draft, backup } = pathsOf(root, step);
  // A killed command may have made the backup already, and its bytes would be taken for appended lines.
  rmSync(backup, { force: true });
  if (step.after) replaceFile(draft, target, step.before ? backup : undefined);
  else moveAway(root, target, backup);
}

/**
 * Copies to the new file what was appended to the old one after the edit read it, and returns whether there was any.
 * `mayBeCopied` says that a killed command may have copied those bytes without recording it.
 */
export function copyAppended(root: string, step: Step, mayBeCopied = false): boolean {
  const { target, backup } = pathsOf(root, step);
  const start = (step.before?.size ?? 0) + step.copied;
  const end = sizeOf(backup) ?? 0;
  if (end <= start) return false;

  const appended = readRange(backup, start, end);
  const size = sizeOf(target) ?? 0;
  const written = step.after?.size ?? 0;
  if (!(mayBeCopied && size > written && readRange(target, written, size).includes(appended))) {
    const needsLineEnd = !storageOf(step.file).compression && isLineStart(backup, start) && !isLineStart(target, size);
    mkdirSync(dirname(target), { recursive: true });
    appendFileSync(target, Buffer.concat([Buffer.from(needsLineEnd ? '\n' : ''), appended]), { flush: true });
  }
  step.copied += appended.length;
  return true;
}

/** Returns the step that undoes a finished step, with its draft in place. */
export function reverseStep(root: string, step: Step): Step {
  const reverse = { file: step.file, before: step.after, after: step.before, id: newStepId(), copied: 0 };
  makeStepFolder(root, reverse);
  if (!step.before) return reverse;
  const [{ backup }, { draft }] = [pathsOf(root, step), pathsOf(root, reverse)];
  if (sizeOf(backup) === step.before.size) linkOrCopy(backup, draft);
  else {
    // The appended bytes are already in the new file, from which the reverse step will copy them.
    copyFileSync(backup, draft);
    truncateSync(draft, step.before.size);
  }
  return reverse;
}

function isLineStart(path: string, offset: number): boolean {
  return offset === 0 || /[\r\n]/.test(readRange(path, offset - 1, offset).toString());
}

/** Tries a rename with an empty folder. Device numbers cannot tell, since two mounts of one disk have the same. */
function canRename(from: string, to: string): boolean {
  mkdirSync(from);
  try {
    renameSync(from, to);
    rmSync(to, { recursive: true });
    return true;
  } catch (error) {
    if (hasCode(error, 'EXDEV')) return false;
    throw error;
  }
}
