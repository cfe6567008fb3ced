// Edits to the text of a fixed file.

import { lineStart } from '../../../dataset/text/splice.ts';
import type { Range } from '../../languages/syntax/tree.ts';
import type { BeforeAndAfter } from '../../run/source-reader.ts';
import type { Block, SourceFile, Statement } from './source-file.ts';

export interface Edit extends Range {
  text: string;
}

export type Versions = BeforeAndAfter<SourceFile>;

/** Applies edits to a text. One that overlaps an earlier one in the list is left out. */
export function applyEdits(text: string, edits: Edit[]): string {
  return edits
    .filter((edit, index) => !edits.slice(0, index).some((earlier) => overlap(earlier, edit)))
    .sort((a, b) => a.from - b.from || a.to - b.to)
    .reduceRight((edited, edit) => edited.slice(0, edit.from) + edit.text + edited.slice(edit.to), text);
}

export function overlap(a: Range, b: Range): boolean {
  return a.from < b.to && b.from < a.to;
}

export function removal({ text, rules }: SourceFile, { from, to }: Statement, block: Block): Edit {
  if (block.all.length === 1) return { from, to, text: rules.emptyStatement };
  const [start, rest] = [lineStart(text, from), /^[ \t]*\r?\n/.exec(text.slice(to))?.[0]];
  const hasOwnLines = rest !== undefined && text.slice(start, from).trim() === '';
  return hasOwnLines ? { from: start, to: to + rest.length, text: '' } : { from, to, text: '' };
}

/** Puts pieces of the old version in place of a range, each on a line of its own. */
export function replacement(versions: Versions, { from, to }: Range, pieces: Range[]): Edit {
  const text = pieces.map((piece) => oldText(versions, piece, from)).join(newLineAt(versions.after.text, from));
  return { from, to, text };
}

/** Puts a statement of the old version, or a new one's text, into a block: before `next`, or else after the last one that does anything. */
export function insertion(versions: Versions, statement: Range | string, block: Block, next: Range | undefined): Edit {
  const previous = next ? undefined : block.statements.at(-1);
  const { from, to } = next ?? previous ?? block.all.at(-1) ?? { from: Math.max(block.from, block.to - 1), to: 0 };
  const code = typeof statement === 'string' ? statement : oldText(versions, statement, from);
  const newLine = newLineAt(versions.after.text, from);
  return previous ? { from: to, to, text: newLine + code } : { from, to: from, text: code + newLine };
}

/** Takes a piece of the old version, and indents it as the line at a position of the new one, except inside strings. */
export function oldText({ before, after }: Versions, { from, to }: Range, at: number, like = from): string {
  const [oldMargin, newLine] = [marginAt(before.text, like), newLineAt(after.text, at)];
  return before.text.slice(from, to).replace(/\r?\n([ \t]*)(?=(\S?))/g, (whole, margin: string, next, offset) => {
    const isInString = before.strings.some((string) => string.from < from + offset && from + offset < string.to);
    return next && !isInString && margin.startsWith(oldMargin) ? newLine + margin.slice(oldMargin.length) : whole;
  });
}

function marginAt(text: string, at: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? '';
}

function newLineAt(text: string, at: number): string {
  return (text.includes('\r\n') ? '\r\n' : '\n') + marginAt(text, at);
}
