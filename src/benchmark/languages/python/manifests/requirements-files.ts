import { posix } from 'node:path';
import { purposeOf } from './purpose.ts';

/** Returns the text of a file of the tree, or '' if there is none. */
export type ReadText = (path: string) => Promise<string>;

// Deeper folders hold fixtures and other projects, whose requirements are not this project's.
const usualPlace =
  /^((\.?ci|tests?|testing|tools)\/)?((requirements(\.d)?|requires|reqs)\/[^/]+|[^/]*requirements[^/]*)\.(txt|in|pip)$/;

/** Returns the requirements files of one purpose. Of a pinned `.txt` and its `.in`, only the first is returned. */
export function requirementsFiles(files: Set<string>, purpose: 'test' | 'other'): string[] {
  return [...files].filter(
    (path) =>
      usualPlace.test(path) &&
      purposeOf(path.replace(/\.\w+$/, '')) === purpose &&
      !(path.endsWith('.in') && files.has(path.replace(/in$/, 'txt'))),
  );
}

/** Replaces each `-r FILE` among the lines by that file's lines. Each file is read once. */
export async function withIncludes(
  lines: string[],
  read: ReadText,
  folder = '.',
  seen = new Set<string>(),
): Promise<string[]> {
  const result: string[][] = [];
  for (const line of lines) {
    const included = /^(?:-r|--requirement[=\s])\s*(\S+)/.exec(line)?.[1];
    if (included === undefined) {
      result.push([line]);
      continue;
    }
    const path = posix.join(folder, included);
    if (posix.isAbsolute(included) || seen.has(path)) continue;
    seen.add(path);
    result.push(await withIncludes(logicalLines(await read(path)), read, posix.dirname(path), seen));
  }
  return result.flat();
}

/** Splits text into lines as pip does: without comments, and with a line that ends in `\` joined to the next. */
export function logicalLines(text: string): string[] {
  return text
    .replace(/(^|[ \t])#.*/gm, '')
    .replace(/\\\n/g, '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Returns the extras of a line that installs the project itself, such as `-e .[test]`. */
export function ownExtras(line: string): string[] {
  const extras = /^(?:(?:-e|--editable)[=\s]*)?['"]?(?:file:)?\.\/?\[([^\]]*)\]/.exec(line)?.[1];
  return extras?.match(/[\w.-]+/g) ?? [];
}
