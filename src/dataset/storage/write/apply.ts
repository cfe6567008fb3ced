// Carries out a journal, or reverses it.

import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatasheetError } from '../../text/failure.ts';
import { type Journal, saveJournal } from './journal.ts';
import { findWriter } from './processes.ts';
import { applyStep, copyAppended, isChanged, isDone, pathsOf, reverseStep } from './step.ts';

/** How long another program may keep a file open before it is taken to be holding it, rather than adding one line. */
const OPEN_FILE_WAIT_MS = 500;

/** Throws if a file that is still to be replaced is held open for writing. Its later lines would go to the old file. */
export async function requireNoWriter(root: string, { steps }: Journal): Promise<void> {
  const pending = steps.filter((step) => !isDone(root, step));
  const writer = await waitForWriters(pending.map((step) => pathsOf(root, step).target));
  if (!writer) return;
  throw new DatasheetError(
    'in-the-way',
    `Process ${writer.pid} has this file open for writing, and would lose what it writes after the edit. Stop it, and run this again.`,
    { file: relative(root, writer.path) },
  );
}

/** Applies the steps that are not done yet, in order. The journal must already be saved. */
export function applyJournal(root: string, journal: Journal): void {
  for (const step of journal.steps.filter((each) => !isDone(root, each))) {
    if (isChanged(root, step)) {
      throw new DatasheetError(
        'in-the-way',
        'Another program changed this file during the edit. Run the command again once it has finished.',
        { file: step.file },
      );
    }
    applyStep(root, step);
    if (copyAppended(root, step)) saveJournal(root, journal);
  }
}

/** Copies what was appended to the old files. A program that opened one just before it was replaced may still write. */
export async function keepAppendedLines(root: string, journal: Journal, mayBeCopied = false): Promise<void> {
  const done = journal.steps.filter((step) => isDone(root, step));
  await waitForWriters(done.map((step) => pathsOf(root, step).backup));
  for (const step of done) if (copyAppended(root, step, mayBeCopied)) saveJournal(root, journal);
}

export function canUndo(root: string, { steps }: Journal): boolean {
  return steps.every((step) => !(isDone(root, step) && isChanged(root, step)));
}

/** Undoes the steps that are done. The undo has a journal of its own, so it too can be finished after a kill. */
export async function undoJournal(root: string, journal: Journal): Promise<void> {
  await keepAppendedLines(root, journal);
  const done = journal.steps.filter((step) => isDone(root, step));
  const undo = { command: journal.command, steps: done.toReversed().map((step) => reverseStep(root, step)) };
  await requireNoWriter(root, undo);
  saveJournal(root, undo);
  applyJournal(root, undo);
  await keepAppendedLines(root, undo);
}

/** Waits a little for every program to close these files, and returns one that has not. */
async function waitForWriters(paths: string[]): Promise<ReturnType<typeof findWriter>> {
  const deadline = Date.now() + OPEN_FILE_WAIT_MS;
  for (;;) {
    const writer = findWriter(paths);
    if (!writer || Date.now() >= deadline) return writer;
    await sleep(10);
  }
}
