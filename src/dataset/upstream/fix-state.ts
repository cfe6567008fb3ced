// Tells whether a later version of a file has a fix, or has the code that the fix replaced.

import { diffArrays } from 'diff';

type FixState = 'fixed' | 'unfixed';

/** The lines that one edit of a fix spans, in each state. */
type Edit = Record<FixState, [start: number, end: number]>;

/** For each edit of a fix, the passages of which any one shows that a file is in that state. Each is a list of lines. */
export type FixPassages = Record<FixState, string[][]>[];

export interface LogicChange {
  /** Empty if the two versions are the same, or too far apart. */
  edits: FixPassages;
  /** The words of the lines that only one state has. */
  words: Record<FixState, Set<string>>;
}

/** Whoever undoes a fix by hand may well leave or add any of these: a blank line, a comment, an import. */
const NOT_LOGIC = /^\s*(?:$|#|\/\/|\/\*|\*(?:\s|\/|$)|import\s|from \S+ import\s)/;
const DOCSTRING = /(^|:\s*\n)[ \t]*[ru]?("""|''')[\s\S]*?\2/g;
/** Any word but those that most code has. */
const TELLING_WORD = /\b(?!(?:if|else|for|in|is|not|and|or|return|def|self|this)\b)\w+/g;
const MAX_EDITED_LINES = 2000;
const CONTEXT_SIZES = [1, 2, 4, 8, 16];

/** Reduces a file to its lines of logic, with a line end before and after each. */
export function logicOf(file: Buffer): string {
  const lines = file.toString('latin1').replace(DOCSTRING, '$1').split('\n');
  return passage([
    '<start>',
    ...lines.filter((line) => !NOT_LOGIC.test(line)).map((line) => withoutComment(line).trimEnd()),
    '<end>',
  ]);
}

function withoutComment(line: string): string {
  const start = line.indexOf('  # ');
  return start === -1 ? line : line.slice(0, start);
}

/** Compares the logic of a file before and after a fix. */
export function compareLogic(before: string, after: string): LogicChange {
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
  const passagesOf = (edit: Edit, state: FixState, other: FixState): string[][] => {
    const [start, end] = edit[state];
    const widened = (above: number, below: number): string[][] => {
      for (const size of CONTEXT_SIZES) {
        const text = passage(lines[state].slice(Math.max(start - above * size, 0), end + below * size));
        // These lines are cut from a copy, so that they do not keep the whole file in memory.
        if (!texts[other].includes(text)) return [text.slice(1, -1).split('\n')];
      }
      return [];
    };
    // Context on either side will do, as a later commit may change the other. Only both can show that lines are absent.
    const isShorter = end - start < edit[other][1] - edit[other][0];
    return isShorter ? widened(1, 1) : [...widened(1, 0), ...widened(0, 1)];
  };
  const wordsOf = (state: FixState, other: FixState): Set<string> =>
    tellingWords(
      edits
        .flatMap((edit) => lines[state].slice(...edit[state]))
        .filter((line) => !texts[other].includes(passage([line]))),
    );
  return {
    words: { unfixed: wordsOf('unfixed', 'fixed'), fixed: wordsOf('fixed', 'unfixed') },
    edits: edits
      .map((edit) => ({ unfixed: passagesOf(edit, 'unfixed', 'fixed'), fixed: passagesOf(edit, 'fixed', 'unfixed') }))
      .filter(({ unfixed, fixed }) => unfixed.length > 0 && fixed.length > 0),
  };
}

/** Returns a function that gives a fix's state in this logic, or undefined if the code has changed in some other way. */
export function stateFinder(logic: string): (edits: FixPassages) => FixState | undefined {
  // One version is searched for many fixes, and most of their passages have a line that it lacks.
  const present = new Set(logic.split('\n'));
  const has = (passages: string[][]): boolean =>
    passages.some((lines) => lines.every((line) => present.has(line)) && logic.includes(passage(lines)));
  return (edits) => {
    if (edits.every(({ fixed }) => has(fixed))) return 'fixed';
    return edits.every(({ unfixed, fixed }) => has(unfixed) && !has(fixed)) ? 'unfixed' : undefined;
  };
}

/** Collects the words of those lines of some logic that none of the `older` texts has. */
export function wordsOfNewLines(logic: string, older: string[]): Set<string> {
  const known = new Set(older.flatMap((text) => text.split('\n')));
  return tellingWords(logic.split('\n').filter((line) => !known.has(line)));
}

function tellingWords(lines: string[]): Set<string> {
  return new Set(lines.join('\n').match(TELLING_WORD));
}

function passage(lines: string[]): string {
  return `\n${lines.join('\n')}\n`;
}
