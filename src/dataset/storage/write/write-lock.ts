// Lets one command at a time write to a dataset. Each command makes a claim, which is an empty folder in the dataset,
// and holds the lock if it then sees no other live claim. No two claims share a name, so deleting a dead one is safe.

import { randomBytes, randomInt } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatasheetError, hasCode } from '../../text/failure.ts';
import { isRunning, machineId, startTime } from './processes.ts';

const CLAIM = /^\.datasheet-lock-(?<machine>\w{8})-(?<pid>\d+)-(?<started>\d*)-\w+$/;
const MAX_WAIT_MS = 120_000;
/** The holder touches its claim this often, for the sake of commands that cannot see its process. */
const TOUCH_EVERY_MS = 2_000;
const EXPIRES_AFTER_MS = 30_000;

export interface WriteLock {
  /** Throws if another command has taken the lock, as it may after this one was suspended for a long time. */
  requireHeld(): void;
  release(): void;
}

export interface WriteLockOptions {
  /** Receives a sentence for the user, such as why the command is waiting. */
  onNote?(note: string): void;
  /** How long to wait for another command before giving up. */
  maxWaitMs?: number;
}

/** Waits until no other command is writing to the dataset, and takes the lock. */
export async function acquireWriteLock(
  root: string,
  { onNote, maxWaitMs = MAX_WAIT_MS }: WriteLockOptions,
): Promise<WriteLock> {
  const machine = machineId();
  const name = `.datasheet-lock-${machine}-${process.pid}-${startTime(process.pid) ?? ''}-${randomBytes(4).toString('hex')}`;
  const claim = join(root, name);
  const deadline = Date.now() + maxWaitMs;

  for (let attempt = 1; ; attempt++) {
    try {
      mkdirSync(claim);
    } catch (error) {
      // Nothing can be changed in such a folder. The command may still find that it has nothing to write.
      if (hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOENT', 'ENOTDIR')) return { requireHeld() {}, release() {} };
      throw error;
    }
    const holder = findOtherHolder(root, name, machine);
    if (holder === undefined) return holdClaim(claim);

    deleteClaim(claim);
    if (Date.now() >= deadline) {
      throw new DatasheetError(
        'in-the-way',
        `Another datasheet command (${holder}) is writing to this dataset. Wait for it or stop it, and run this again.`,
      );
    }
    if (attempt === 5) onNote?.(`Waiting for another datasheet command (${holder}) to finish.`);
    // The wait is random, so that two commands which saw each other's claims do not meet again.
    await sleep(randomInt(10, 100));
  }
}

/** Describes the process behind another live claim, if there is one. Deletes the dead claims that it meets. */
function findOtherHolder(root: string, ownName: string, ownMachine: string): string | undefined {
  for (const name of readdirSync(root)) {
    const { machine, pid, started } = CLAIM.exec(name)?.groups ?? {};
    if (machine === undefined || name === ownName) continue;
    const touchedAt = statSync(join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isFresh = Date.now() - touchedAt < EXPIRES_AFTER_MS;
    if (machine === ownMachine) {
      const isLive = started ? startTime(Number(pid)) === started : isFresh && isRunning(Number(pid));
      if (isLive) return `process ${pid}`;
    } else if (isFresh) return `process ${pid}, on another machine or in a container`;
    deleteClaim(join(root, name));
  }
  return undefined;
}

function holdClaim(claim: string): WriteLock {
  const touch = (): void => {
    if (existsSync(claim)) utimesSync(claim, new Date(), new Date());
  };
  const timer = setInterval(touch, TOUCH_EVERY_MS).unref();
  return {
    requireHeld() {
      if (existsSync(claim)) return;
      throw new DatasheetError('in-the-way', 'This command lost its lock on the dataset, so it stopped. Run it again.');
    },
    release() {
      clearInterval(timer);
      deleteClaim(claim);
    },
  };
}

function deleteClaim(claim: string): void {
  rmSync(claim, { recursive: true, force: true });
}
