// The examples in documentation that is written in comments.

import { EXAMPLE, FENCED_BLOCK, withoutMarks } from './examples.ts';

/** An `@example` tag runs to the next tag. */
const TAGGED = /^@example\b.*(?:\n(?!@[a-z]*(?:\s|$)).*)*/gm;
/** Indented lines, with the blank lines among them, and the line above them. */
const INDENTED = /(?<=^|\n)(\S.*\n+)((?:\t| {2}).*(?:\n+(?:\t| {2}).*)*)/g;
/** The indented lines that follow a list's item or a tag continue it. */
const ITEM = /^\s*(?:[-*+•] |\d+[.)] |@\w)/;
const SIGN_OF_CODE = /\w\(|[:=]= | = |[=-]> |[{};]$/m;
const MARKDOWN_HEADING = new RegExp(`^(?:#+ |\\*\\*)(?:examples?|usage)[:*]*\\n+(?=${EXAMPLE})`, 'gim');

/**
 * Removes from prose each `@example`, each fenced or indented block of code, and any line that the comments of `sources`
 * have only in such an example.
 */
export function withoutCodeBlocks(text: string, sources: string[]): string {
  return withoutMarks(marked(text).split('\n'), sources, exampleLines);
}

function marked(prose: string): string {
  return prose
    .replace(/\r\n?/g, '\n')
    .replace(FENCED_BLOCK, (block) => (SIGN_OF_CODE.test(block) ? EXAMPLE : block))
    .replace(TAGGED, EXAMPLE)
    .replace(INDENTED, (whole, above: string, block: string) => {
      const isProse = ITEM.test(block) || (ITEM.test(above) && !above.endsWith('\n\n')) || !SIGN_OF_CODE.test(block);
      return isProse ? whole : above + EXAMPLE;
    })
    .replace(MARKDOWN_HEADING, '');
}

function exampleLines(source: string): string[] {
  // Any other line becomes an empty tag, at which every kind of example ends.
  const comments = source.split(/\r\n?|\n/).map((line) => /^\s*(?:\/\/|\/\*+|\*(?!\/)) ?(.*)/.exec(line)?.[1] ?? '@');
  const prose = marked(comments.join('\n')).split('\n');
  const inProse = new Set(prose.map((line) => line.trim()));
  return comments.map((line) => line.trim()).filter((line) => /\w/.test(line) && !inProse.has(line));
}
