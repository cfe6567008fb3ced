import { readdirSync, readFileSync } from 'node:fs';

/** The ids of the running processes whose command line holds this text. Linux only. */
export function processesNaming(text) {
  return readdirSync('/proc').filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}

/** Options for `expect.poll`, to wait for something that happens soon even on a busy machine. */
export const SOON = { timeout: 30_000, interval: 20 };
