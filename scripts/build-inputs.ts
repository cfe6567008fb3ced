import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The build writes this file last, so an interrupted build never looks current. */
export const INPUTS_HASH_FILE = 'dist/inputs-hash';

const FOLDERS = ['src', 'scripts', 'templates'];
// node_modules/.package-lock.json records the versions that are really installed.
const FILES = ['package.json', 'package-lock.json', 'tsconfig.json', 'node_modules/.package-lock.json'];

/** A hash of all that dist/ is built from. The bytecode is made for one version of Node, so that counts too. */
export function hashBuildInputs(): string {
  const inFolders = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const files = [...inFolders, ...FILES].filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const hash = createHash('sha256').update(`${process.version} ${process.arch}\0`);
  for (const path of files.sort()) {
    const bytes = readFileSync(path);
    hash.update(`${path}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest('hex');
}

export function isBuildCurrent(): boolean {
  return existsSync(INPUTS_HASH_FILE) && readFileSync(INPUTS_HASH_FILE, 'utf8') === hashBuildInputs();
}
