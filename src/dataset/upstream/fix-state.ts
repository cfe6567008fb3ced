// Tells whether a later version of a file has a fix, or has the code that the fix replaced.

import { diffArrays } from 'diff';

type FixState = 'fixed' | 'unfixed';

/** The lines that one edit of a fix spans, in each state. */
type Edit = Record<FixState, [start: number, end: number]>;

/** For each edit of a fix, the passages of which any one shows that a file is in that state. */
export type FixPassages = Record<FixState, string[]>[];

/** Whoever undoes a fix by hand may well leave or add any of these: a blank line, a comment, an import. */
const NOT_LOGIC = /^\s*(?:$|#|\/\/|\/\*|\*(?:\s|\/|$)|import\s|from \S+ import\s)/;
const DOCSTRING = /(?<=^|:\s*\n)[ \t]*[ru]?("""|''')[\s\S]*?\1/g;
/** Any word but those that most code has. */
const TELLING_WORD = /\b(?!(?:if|else|for|in|is|not|and|or|return|def|self|this)\b)\w+/g;
const MAX_EDITED_LINES = 2000;
const CONTEXT_SIZES = [1, 2, 4, 8, 16];

/** Reduces a file to its lines of logic, with a line end before and after each. */
export function logicOf(file: Buffer): string {
  const lines = file.toString('latin1').replace(DOCSTRING, '').split('\n');
  return passage([
    '<start>',
    ...lines.filter((line) => !NOT_LOGIC.test(line)).map((line) => line.replace(/ {2}# .*/s, '').trimEnd()),
    '<end>',
  ]);
}

/** Compares the logic of a file before and after a fix. The list is empty if they are the same, or too far apart. */
export function fixPassages(before: string, after: string): FixPassages {
  const texts = { unfixed: before, fixed: after };
  const lines = { unfixed: before.slice(1, -1).split('\n'), fixed: after.slice(1, -1).split('\n') };
  const edits: Edit[] = [];
  const at = { unfixed: 0, fixed: 0 };
  for (const { added, removed, count } of diffArrays(lines.unfixed, lines.fixed, { maxEditLength: MAX_EDITED_LINES }) ??
    []) {
    // An addition that directly follows a removal belongs to the same edit.
    const start = added && edits.at(-1)?.fixed[1] === at.fixed ? edits.pop() : undefined;
    const [unfixed, fixed] = [start?.unfixed[0] ?? at.unfixed, start?.fixed[0] ?? at.fixed];
    if (!added) at.unfixed += count;
    if (!removed) at.fixed += count;
    if (added || removed) edits.push({ unfixed: [unfixed, at.unfixed], fixed: [fixed, at.fixed] });
  }

  /** Gives an edit's lines in one state as much context as tells them from the other state. */
  const passagesOf = (edit: Edit, state: FixState, other: FixState): string[] => {
    const [start, end] = edit[state];
    const widened = (above: number, below: number): string[] =>
      CONTEXT_SIZES.map((size) => passage(lines[state].slice(Math.max(start - above * size, 0), end + below * size)))
        .filter((text) => !texts[other].includes(text))
        .slice(0, 1);
    // Context on either side will do, as a later commit may change the other. Only both can show that lines are absent.
    const isShorter = end - start < edit[other][1] - edit[other][0];
    return isShorter ? widened(1, 1) : [...widened(1, 0), ...widened(0, 1)];
  };
  return edits
    .map((edit) => ({ unfixed: passagesOf(edit, 'unfixed', 'fixed'), fixed: passagesOf(edit, 'fixed', 'unfixed') }))
    .filter(({ unfixed, fixed }) => unfixed.length > 0 && fixed.length > 0);
}

/** Returns undefined if the code has since changed in some other way. */
export function stateOf(logic: string, edits: FixPassages): FixState | undefined {
  const has = (passages: string[]): boolean => passages.some((text) => logic.includes(text));
  if (edits.every(({ fixed }) => has(fixed))) return 'fixed';
  return edits.every(({ unfixed, fixed }) => has(unfixed) && !has(fixed)) ? 'unfixed' : undefined;
}

/** Collects the words of those lines of some logic that none of the `older` texts has. */
export function wordsOfNewLines(logic: string, older: string[]): Set<string> {
  const known = new Set(older.flatMap((text) => text.split('\n')));
  return new Set(logic.split('\n').flatMap((line) => (known.has(line) ? [] : (line.match(TELLING_WORD) ?? []))));
}

function passage(lines: string[]): string {
  return `\n${lines.join('\n')}\n`;
}
