// Compares two versions of some code by their text. Most differ outside comments and docstrings, or only in comments.

import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { COMMENT_OR_STRING } from './sections.ts';

/** Matches every line that `setsVersion` could accept, and some others. */
const MAY_SET_VERSION = /(?:^|; *)[_([\uFEFF]*(?:version|release|major|minor|micro|patch)/im;
/** Captures the sign after a string that shows it to be no docstring, if there is one. */
const COMMENTS_AND_STRINGS = new RegExp(
  String.raw`(?:\b[bru]{1,2}(?=["']))?(?:${COMMENT_OR_STRING})( *[,:)\]}])?`,
  'gi',
);

/** Undefined if only a parser can tell. */
export function isPlainlySame({ before, after }: BeforeAndAfter<string>): boolean | undefined {
  if (withoutProse(before) !== withoutProse(after))
    return MAY_SET_VERSION.test(before) || MAY_SET_VERSION.test(after) ? undefined : false;
  return withoutComments(before) === withoutComments(after) || undefined;
}

/** Takes out the comments, all white space, and each string that may be a docstring. */
function withoutProse(code: string): string {
  return code.replace(COMMENTS_AND_STRINGS, (match, sign) => (sign ? match : '')).replace(/\s+/g, '');
}

/** Takes out the comments, the blank lines and the white space at the ends of lines, except in strings. */
function withoutComments(code: string): string {
  return code
    .replace(COMMENTS_AND_STRINGS, (match) => (match.startsWith('#') ? '' : match.replace(/\r\n?|\n/g, '\\n')))
    .split(/[\r\n]/)
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}
