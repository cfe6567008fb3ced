import { rmdirSync } from 'node:fs';
import { dirname, sep } from 'node:path';

/**
 * Deletes the folders between `root` and `path` that are now empty. git keeps no empty folders, and a leftover folder's
 * name could still reveal a removed project.
 */
export function deleteEmptyParents(root: string, path: string): void {
  for (let folder = dirname(path); folder.startsWith(root + sep); folder = dirname(folder)) {
    try {
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}
