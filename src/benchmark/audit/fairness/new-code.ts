// Finds the code that a fix adds, and how much of it a statement gives away.

import { distinct } from '../../../dataset/text/order.ts';
import type { ChangedCode } from './changed-code.ts';

/** Fewer tokens in a row, as in `self.name`, may be in a statement by chance. */
const RUN_LENGTH = 4;
/** A line of fewer tokens counts as a run if it has this many characters. */
const LONG_LINE = 20;
/** A statement gives the fix away if it has this share of the new runs. */
const LEAST_SHARE = 0.5;

/** Lists the lines of code that only the fixed version has. */
export function newLines({ reader, fix }: ChangedCode): string[] {
  const linesOf = (text: string): string[] =>
    reader
      .readFragment(text)
      .code.split(/[\r\n]/)
      .map((line) => line.trim());
  const old = new Set(linesOf(fix.before));
  return distinct(linesOf(fix.after)).filter((line) => line && !old.has(line));
}

/**
 * Lists the new lines that a statement has, if they are much of the fix. It compares runs of tokens, since a statement's
 * code seldom has the fix's layout or all of its variables' names.
 */
export function givenLines(statement: string, code: ChangedCode): string[] {
  const { reader, fix } = code;
  // An error's wording does not count, since a fair statement has to give it.
  const [stated, old, logic] = [spaced(statement), spaced(fix.before), spaced(reader.readFragment(fix.after).logic)];
  const lines = newLines(code).map((line) => ({
    line,
    runs: runsOf(line).filter((run) => logic.includes(run) && !old.includes(run)),
  }));
  const all = distinct(lines.flatMap(({ runs }) => runs));
  const given = new Set(all.filter((run) => stated.includes(run)));
  if (given.size < LEAST_SHARE * all.length) return [];
  return lines.filter(({ runs }) => runs.some((run) => given.has(run))).map(({ line }) => line);
}

function runsOf(line: string): string[] {
  const tokens = spaced(line).trim().split(' ');
  if (tokens.length < RUN_LENGTH) return line.length >= LONG_LINE ? [spaced(line)] : [];
  return tokens.slice(RUN_LENGTH - 1).map((_, start) => ` ${tokens.slice(start, start + RUN_LENGTH).join(' ')} `);
}

/** A text's words and signs, each between spaces, with one kind of quotation mark. */
function spaced(text: string): string {
  return ` ${(text.replaceAll('"', "'").match(/[\p{L}\d_]+|\S/gu) ?? []).join(' ')} `;
}
