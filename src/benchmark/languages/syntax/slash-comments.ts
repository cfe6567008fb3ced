// The comments that Go and JavaScript share.

import { commonStart } from '../../../dataset/upstream/common-ends.ts';
import { sectionReader } from '../../../dataset/upstream/section-reader.ts';
import type { BeforeAndAfter } from '../../run/source-reader.ts';

/** A pattern for a comment of either kind. One that is never closed runs to the end of the text. */
export const SLASH_COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))`;

/** A pattern for a string of any kind. It takes no account of JavaScript's regular expressions. */
const STRING = String.raw`\x60[^\x60]*\x60?|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const COMMENT_OR_STRING = new RegExp(`${SLASH_COMMENT}|(${STRING})`, 'g');

export function withoutComments(code: string): string {
  return code.replace(COMMENT_OR_STRING, '$1');
}

/** Returns a function that cuts a file before each line that starts with a pattern, outside comments and strings. */
export function sectionsBefore(lineStart: string): (text: string) => string[] {
  const pattern = new RegExp(`${SLASH_COMMENT}|${STRING}|\\n(?=${lineStart})`, 'g');
  return sectionReader((text, start) => {
    pattern.lastIndex = start;
    for (let match = pattern.exec(text); match; match = pattern.exec(text))
      if (match[0] === '\n') return match.index + 1;
    return text.length;
  }, String);
}

/** Matches what may be a line's comment, a version number, or white space. */
const MAYBE_INERT = /\/\/.*|["'`]v?\d+\.\d+[\w.+-]*["'`]|\s+/g;

/**
 * Whether two versions differ in code, between the line on which they part and the next block comment. It reads no
 * strings: one that looks like a comment is cut alike in both, or leaves the question open.
 */
export function differsOutsideComments({ before, after }: BeforeAndAfter<string>): boolean {
  const shared = before.slice(0, commonStart(before, after));
  const start = shared.lastIndexOf('\n') + 1;
  const lastOpening = shared.lastIndexOf('/*', start);
  if (lastOpening !== -1 && !shared.slice(lastOpening + 2, start).includes('*/')) return false;
  const [old = '', current = ''] = [before, after].map((text) => {
    const end = text.indexOf('/*', start);
    return text.slice(start, end === -1 ? undefined : end).replace(MAYBE_INERT, '');
  });
  return !old.startsWith(current) && !current.startsWith(old);
}

/** Removes the rest of a block comment inside which some lines start. */
export function withoutStartedComment(lines: string): string {
  return lines.replace(/^(?:[ \t]*\*(?:[ \t/].*)?(?:\r?\n|$))+/, '');
}

/** Returns the text of some comments without their markers. Lines keep their indentation relative to each other. */
export function commentText(comments: string[]): string {
  const lines = comments.flatMap((comment) => {
    if (comment.startsWith('//')) return comment.replace(/^\/\/ ?/, '');
    const [first = '', ...rest] = comment.replace(/^\/\*+|\*+\/$/g, '').split(/\r\n?|\n/);
    const bare = rest.map((line) => line.replace(/^\s*\*(?!\*)/, '').trimEnd());
    const margin = Math.min(...bare.filter(Boolean).map((line) => line.search(/\S/)));
    return [first.trim(), ...bare.map((line) => line.slice(margin))];
  });
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}
