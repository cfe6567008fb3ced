// The flags that show a task to be unfair. Their absence does not show it to be fair.

import type { Caveat, TaskFlag } from '../../../dataset/records/evidence.ts';
import { TASK_FLAGS } from '../../../dataset/records/evidence.ts';
import { printable, shortened } from '../../../dataset/text/phrases.ts';
import type { ChangedCode } from './changed-code.ts';
import { lackedBy, neededDetails } from './needed-details.ts';
import { givenLines, newLines } from './new-code.ts';

const MAX_QUOTES = 5;
/** Fewer words cannot say both where a defect is and what goes wrong. */
const LEAST_WORDS = 6;
/** Chinese and Japanese put no spaces between words, so each of their characters counts as one. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{L}[\p{L}\d_]*/gu;

/** Each check returns the text that is the evidence for its flag, or nothing. */
const CHECKS: Record<TaskFlag, (statement: string, code: ChangedCode) => string[]> = {
  'unstated-detail': unstatedDetails,
  'fix-in-statement': givenLines,
  'thin-statement': (statement, code) => (isThin(statement, code) ? [statement] : []),
  'message-only': rewordedLines,
};

/** Returns the evidence for each flag that applies. */
export function taskFlags(statement: string, code: ChangedCode): NonNullable<Caveat['evidence']> {
  return Object.fromEntries(
    TASK_FLAGS.flatMap((flag) => {
      const quotes = CHECKS[flag](statement, code).slice(0, MAX_QUOTES);
      return quotes.length > 0 ? [[flag, quotes.map((quote) => printable(shortened(quote.trim())))]] : [];
    }),
  );
}

function unstatedDetails(statement: string, { reader, fix, tests }: ChangedCode): string[] {
  // The unchanged lines are passed along, so that each statement is read whole. What they hold is in the old code too.
  const change = { removed: fix.before, added: fix.after, oldCode: tests.before, tests: tests.after };
  return lackedBy(statement, neededDetails(reader, change)).map(({ text }) => text);
}

/** Whether a statement is only a few words, or only repeats what the broken code says, as its documentation does. */
function isThin(statement: string, { fix }: ChangedCode): boolean {
  const words = statement.replace(/https?:\S+/g, '').match(WORD) ?? [];
  const old = withoutSpaces(fix.before);
  return words.length < LEAST_WORDS || statement.split('\n').every((line) => old.includes(withoutSpaces(line)));
}

function rewordedLines(_statement: string, code: ChangedCode): string[] {
  const { reader, fix } = code;
  return reader.readFragment(fix.before).logic === reader.readFragment(fix.after).logic ? newLines(code) : [];
}

function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, '');
}
