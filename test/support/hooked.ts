import { symlinkSync } from 'node:fs';
import { BIN, Folder } from './folder.ts';

/** An environment with the built command on PATH. */
export function withCommand() {
  const bin = new Folder();
  symlinkSync(BIN, bin.path('datasheet'));
  return { PATH: `${bin.root}:${process.env.PATH}` };
}

/** Puts a dataset into a new repository with the hook installed. */
export async function hooked(folder, top = folder) {
  top.env = withCommand();
  top.git('init', '-q');
  await folder.ok('hook', 'install');
  return (...args) => top.tryGit('commit', '-m', 'A change', ...args);
}
