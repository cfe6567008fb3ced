import { isDeepStrictEqual } from 'node:util';
import type { BeforeAndAfter } from '../../run/source-reader.ts';
import { type CodeRules, plainLines, readReliably } from './code-rules.ts';

/** Whether two versions of a file differ only in comments, documentation, blank lines and the project's version number. */
export function isSameCode(rules: CodeRules, { before, after }: BeforeAndAfter<string>): boolean {
  const plainly = rules.isPlainlySame({ before, after });
  if (plainly !== undefined) return plainly;
  const [old, current] = [before, after].map((text) => {
    const file = readReliably(rules, text);
    return file?.codeLines(file.root, rules.inertNodes(file));
  });
  return old && current ? isDeepStrictEqual(old, current) : isDeepStrictEqual(plainLines(before), plainLines(after));
}
