import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { hasCode } from '../../text/failure.ts';
import { deleteAtExit } from './delete-at-exit.ts';

/** The builds that this process has under way, by path. */
const building = new Map<string, Promise<string>>();

/**
 * Returns the cached folder at `path`, after building it if it is not there. The folder is built under a name of its
 * own, and `path` then becomes a link to it. A killed build is therefore never used, several commands can build at once,
 * and an installed program may keep its absolute paths.
 */
export function builtFolder(path: string, build: (folder: string) => Promise<unknown>): Promise<string> {
  if (existsSync(path)) return Promise.resolve(realpathSync(path));
  const pending = building.get(path) ?? buildAndLink(path, build).finally(() => building.delete(path));
  building.set(path, pending);
  return pending;
}

async function buildAndLink(path: string, build: (folder: string) => Promise<unknown>): Promise<string> {
  mkdirSync(dirname(path), { recursive: true });
  // A link that is here now leads nowhere, because its folder was deleted.
  rmSync(path, { force: true });
  const folder = realpathSync(mkdtempSync(`${path}.`));
  const keepAtExit = deleteAtExit(folder);
  try {
    await build(folder);
    symlinkSync(basename(folder), path);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    if (!hasCode(error, 'EEXIST') || !existsSync(path)) throw error;
  } finally {
    keepAtExit();
  }
  return realpathSync(path);
}
