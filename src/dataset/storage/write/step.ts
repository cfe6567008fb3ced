// Replaces one file of an edit. The old file is kept under a second name, so that a line which another program appends
// to it, even at the moment of the replacement, can be copied to the new file.

import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  truncateSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { storageOf } from '../../corpus/open.ts';
import { hasCode } from '../../text/failure.ts';
import { deleteEmptyParents } from './empty-folders.ts';
import type { Step } from './journal.ts';
import { makeStepFolder, stepFolder } from './step-folder.ts';
import { readRange, sizeOf, startsWithVersion } from './version.ts';

export function newStepId(): string {
  return randomBytes(6).toString('hex');
}

export function pathsOf(root: string, step: Step): { target: string; draft: string; backup: string } {
  const stem = join(stepFolder(root, step), step.id);
  return { target: resolve(root, step.file), draft: `${stem}.new`, backup: `${stem}.old` };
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
  if (!step.after) {
    renameSync(target, backup);
    deleteEmptyParents(root, target);
    return;
  }
  mkdirSync(dirname(target), { recursive: true });
  rmSync(backup, { force: true });
  if (step.before) linkOrCopy(target, backup);
  renameSync(draft, target);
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

/** Gives a file a second name. Some file systems, such as exFAT, have no hard links, and get a copy instead. */
function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
    copyFileSync(from, to);
  }
}
