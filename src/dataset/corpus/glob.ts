import { posix } from 'node:path';
import picomatch from 'picomatch';

/** Gives a path or glob from the config with forward slashes, and without `./` or a doubled slash. */
export function normalizedPattern(typed: string): string {
  return posix.normalize(typed.replaceAll('\\', '/'));
}

/** Makes a test of whether a glob could match a file somewhere below a folder. Where that is unclear, it says yes. */
export function folderMatcher(glob: string): (folder: string) => boolean {
  const parts = glob.split('/');
  // A group with a slash in it, as in {a/b,c}, may stand for any number of folders.
  const cut = parts.findIndex((part) => part.split(/[{(]/).length !== part.split(/[})]/).length);
  const folders = cut === -1 ? parts.slice(0, parts.at(-1) === '**' ? undefined : -1) : [...parts.slice(0, cut), '**'];
  return picomatch(folders.map((_, index) => folders.slice(0, index + 1).join('/')));
}
