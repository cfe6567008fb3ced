import fs, { cpSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { vi } from 'vitest';
import { Folder } from './folder.ts';

/** Runs a command in this process, and calls `visit` with the destination before each of its renames. */
export async function beforeEachRename(folder, args, visit) {
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (String(to).startsWith(folder.root)) visit(String(to));
    rename(from, to);
  });
  syncBuiltinESMExports();
  try {
    return await folder.run(...args);
  } finally {
    spy.mockRestore();
    syncBuiltinESMExports();
  }
}

/** Runs a command, and returns a copy of the folder as a kill before each rename would have left it. */
export async function statesDuring(folder, args) {
  const states = [];
  await beforeEachRename(folder, args, () => {
    const copy = new Folder();
    // The lock and the scratch folder are left out, because they name this process, which is still running.
    cpSync(folder.root, copy.root, { recursive: true, filter: (path) => !/\.datasheet-(lock|\d)/.test(path) });
    states.push(copy);
  });
  return states;
}
