import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { RefLocked } from './fetch-errors.ts';
import type { Retries } from './retries.ts';

/** git holds a ref's lock for a moment, so a lock file of this age was left by a command that was killed. */
const STALE_SECONDS = 30;

/** Runs a job on a shared clone. If a lock file blocks it, waits for the lock to go or turn stale, and runs it again. */
export function waitingForLocks(gitDir: string, retries: Retries, job: () => Promise<void>): Promise<void> {
  return pRetry(job, {
    retries: 3,
    minTimeout: 0,
    shouldRetry: async ({ error }) => {
      if (!(error instanceof RefLocked)) return false;
      retries.notify(`Waiting up to ${STALE_SECONDS} s for a lock in the cached clone ${gitDir}.`);
      const names = readdirSync(gitDir, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.lock'));
      await Promise.all(names.map((name) => outwait(join(gitDir, name), retries)));
      return true;
    },
  });
}

/** Waits until a lock file's owner has released it, or else deletes the file once it is stale. */
async function outwait(path: string, retries: Retries): Promise<void> {
  const writtenAt = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const first = writtenAt();
  if (first === undefined) return;
  const staleAt = Math.min(first, Date.now()) + retries.milliseconds(STALE_SECONDS);
  while (writtenAt() === first) {
    if (Date.now() >= staleAt) return rmSync(path, { force: true });
    await sleep(retries.milliseconds(0.5));
  }
}
