import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

export interface FollowedPath {
  /** The real path. */
  target: string;
  /** The text of each symbolic link on the way, by the link's real path. */
  links: Map<string, string>;
}

/** Resolves an absolute path as the kernel does, and keeps the links that it passed. Undefined if nothing is there. */
export function followLinks(path: string): FollowedPath | undefined {
  if (!existsSync(path)) return undefined;
  const links = new Map<string, string>();
  const remaining = path.split('/');
  let target = '/';
  for (let name = remaining.shift(); name !== undefined; name = remaining.shift()) {
    const next = join(target, name);
    if (!lstatSync(next).isSymbolicLink()) {
      target = next;
      continue;
    }
    const text = readlinkSync(next);
    links.set(next, text);
    remaining.unshift(...text.split('/'));
    if (isAbsolute(text)) target = '/';
  }
  return { target, links };
}
