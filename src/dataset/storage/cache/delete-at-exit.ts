import { rmSync } from 'node:fs';
import { onExit } from 'signal-exit';

/** Deletes a folder if the process ends, as by Ctrl-C, before the returned function is called. */
export function deleteAtExit(folder: string): () => void {
  return onExit(() => {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {}
  });
}
