import { posix } from 'node:path';
import { distinct } from '../text/order.ts';
import { itemsIn } from './list-text.ts';
import type { Entry } from './record.ts';

/** A line of a patch that names a file. The first group has both names of a `diff --git` line. */
const PATCH_HEADER = /^diff --git (.+)|^--- (.+)\r?\n\+\+\+ (.+)/gm;

/**
 * Lists where a record's files are in its repository. A folder ends in a slash, and the top is `./`. Any other item is
 * a module's name, which only the repository's files can turn into a folder.
 */
export function locationsOf({ module, paths, patch, testPatch, testFile }: Entry['role']): string[] {
  const isPath = /[/\\]|\.py$/.test(module ?? '');
  const files = [...(paths ? itemsIn(paths, 'paths') : []), ...patchedPaths(patch), ...patchedPaths(testPatch)];
  if (module && isPath) files.push(module);
  // A record holds nothing of its test file, which matters only as the last clue to where the record is from.
  if (testFile && !module && files.length === 0) files.push(testFile);
  return distinct([...files.map(folderLocation), ...(module && !isPath ? [module] : [])]);
}

/** Returns the location of the folder that holds a file. A path that ends in a slash is a folder itself. */
export function folderLocation(path: string): string {
  return posix.join('.', path.replaceAll('\\', '/').replace(/[^/]*$/, ''), '/');
}

function patchedPaths(patch = ''): string[] {
  return Array.from(patch.matchAll(PATCH_HEADER), ([, both, before = '', after = '']) =>
    both ? both.split(/ (?="?b\/)/) : [before, after],
  )
    .flat()
    .map((name) => unquoted(name.replace(/\t.*/, '')).replace(/^[ab]\//, ''))
    .filter((path) => path !== '/dev/null');
}

/** git quotes a name that is not plain ASCII, and writes its bytes in octal. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString('latin1')
    .replace(/\\(?:(\d{3})|(.))/g, (_, octal, sign) => sign ?? String.fromCharCode(Number.parseInt(octal, 8)));
  return Buffer.from(bytes, 'latin1').toString();
}
