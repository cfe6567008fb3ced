import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Returns `name`, or else the first of `name2`, `name3`… that does not exist. */
export function freeName(root: string, name: string): string {
  let candidate = name;
  for (let number = 2; existsSync(resolve(root, candidate)); number++) candidate = `${name}${number}`;
  return candidate;
}
