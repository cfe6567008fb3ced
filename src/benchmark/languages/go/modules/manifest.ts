// Reads go.mod and go.work, which have one syntax.

import { posix } from 'node:path';

/** One line, or one entry of a block: its verb, and then its arguments without their quotes. */
export type Directive = [verb: string, ...args: string[]];

export function parseManifest(text: string): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const tokens = line.match(/\/\/.*|"(?:[^"\\]|\\.)*"|`[^`]*`|[()]|(?:(?!\/\/)[^\s()])+/g) ?? [];
    const [first, ...rest] = tokens
      .filter((token) => !token.startsWith('//'))
      .map((token) => token.replace(/^["`](.*).$/, '$1'));
    if (first === undefined) continue;
    if (first === ')') block = undefined;
    else if (block) directives.push([block, first, ...rest]);
    else if (rest[0] === '(') block = rest.includes(')') ? undefined : first;
    else directives.push([first, ...rest]);
  }
  return directives;
}

/** Lists the first argument of each directive that has this verb. */
export function valuesOf(directives: Directive[], verb: string): string[] {
  return directives.flatMap(([each, value]) => (each === verb && value !== undefined ? value : []));
}

/** Returns the folder that a `use` or a `replace` points to. Undefined for any other directive, or a replacement with a version. */
export function folderIn([verb, ...args]: Directive): string | undefined {
  return verb === 'use' || (verb === 'replace' && args.at(-2) === '=>') ? args.at(-1) : undefined;
}

/** Whether a path decides which modules are compiled. */
export function isManifest(path: string): boolean {
  return /(^|\/)(go\.(mod|sum|work|work\.sum)$|vendor\/)/.test(path);
}

/** An answer must not put a folder of its own in place of a module, such as the one with which the tests check it. */
export function testSettingsIn(path: string): ((text: string) => string) | undefined {
  if (!['go.mod', 'go.work'].includes(posix.basename(path))) return undefined;
  return (text) => String(parseManifest(text).filter(folderIn).map(String).sort());
}
