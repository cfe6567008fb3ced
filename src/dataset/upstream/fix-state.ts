// Tells whether a later version of a file has a fix, or has the code that the fix replaced.

import { diffArrays } from 'diff';
import { LINE_WIDTH, type Logic, type LogicReader, linesOf, numbersOf } from './logic.ts';

type FixState = 'fixed' | 'unfixed';

/** The lines that one edit of a fix spans, in each state. */
type Edit = Record<FixState, [start: number, end: number]>;

/** For each edit of a fix, the passages of which any one shows that a file is in that state. */
export type FixPassages = Record<FixState, Logic[]>[];

export interface LogicChange {
  /** Empty if the two versions are the same, or too far apart. */
  edits: FixPassages;
  /** The words of the lines that only one state has. */
  words: Record<FixState, Set<string>>;
}

/** Any word but those that most code has. */
const TELLING_WORD = /\b(?!(?:if|else|for|in|is|not|and|or|return|def|self|this)\b)\w+/g;
const MAX_EDITED_LINES = 2000;
const CONTEXT_SIZES = [1, 2, 4, 8, 16];

/** Compares the logic of a file before and after a fix. */
export function compareLogic(reader: LogicReader, before: Logic, after: Logic): LogicChange {
  const logic = { unfixed: before, fixed: after };
  const linesAt = (state: FixState, start: number, end: number): Logic =>
    logic[state].slice(Math.max(start, 0) * LINE_WIDTH, end * LINE_WIDTH);
  const runs = diffArrays(numbersOf(before), numbersOf(after), { maxEditLength: MAX_EDITED_LINES }) ?? [];
  const edits: Edit[] = [];
  const at = { unfixed: 0, fixed: 0 };
  for (const { added, removed, count } of runs) {
    // An addition that directly follows a removal belongs to the same edit.
    const start = added && edits.at(-1)?.fixed[1] === at.fixed ? edits.pop() : undefined;
    const [unfixed, fixed] = [start?.unfixed[0] ?? at.unfixed, start?.fixed[0] ?? at.fixed];
    if (!added) at.unfixed += count;
    if (!removed) at.fixed += count;
    if (added || removed) edits.push({ unfixed: [unfixed, at.unfixed], fixed: [fixed, at.fixed] });
  }

  /** Gives an edit's lines in one state as much context as tells them from the other state. */
  const passagesOf = (edit: Edit, state: FixState, other: FixState): Logic[] => {
    const [start, end] = edit[state];
    const widened = (above: number, below: number): Logic[] => {
      for (const size of CONTEXT_SIZES) {
        const passage = linesAt(state, start - above * size, end + below * size);
        if (!logic[other].includes(passage)) return [passage];
      }
      return [];
    };
    // Context on either side will do, as a later commit may change the other. Only both can show that lines are absent.
    const isShorter = end - start < edit[other][1] - edit[other][0];
    return isShorter ? widened(1, 1) : [...widened(1, 0), ...widened(0, 1)];
  };
  const wordsOf = (state: FixState, other: FixState): Set<string> =>
    tellingWords(
      reader,
      edits.flatMap((edit) => linesOf(linesAt(state, ...edit[state]))).filter((line) => !logic[other].includes(line)),
    );
  return {
    words: { unfixed: wordsOf('unfixed', 'fixed'), fixed: wordsOf('fixed', 'unfixed') },
    edits: edits
      .map((edit) => ({ unfixed: passagesOf(edit, 'unfixed', 'fixed'), fixed: passagesOf(edit, 'fixed', 'unfixed') }))
      .filter(({ unfixed, fixed }) => unfixed.length > 0 && fixed.length > 0),
  };
}

/** Gives a fix's state in some logic, or undefined if the code has changed in some other way. */
export function stateIn(logic: Logic, edits: FixPassages): FixState | undefined {
  const has = (passages: Logic[]): boolean => passages.some((passage) => logic.includes(passage));
  if (edits.every(({ fixed }) => has(fixed))) return 'fixed';
  return edits.every(({ unfixed, fixed }) => has(unfixed) && !has(fixed)) ? 'unfixed' : undefined;
}

/** Collects the words of those lines of some logic that the `older` logic lacks. */
export function wordsOfNewLines(reader: LogicReader, logic: Logic, older: Logic): Set<string> {
  const known = new Set(linesOf(older));
  return tellingWords(
    reader,
    linesOf(logic).filter((line) => !known.has(line)),
  );
}

function tellingWords(reader: LogicReader, lines: Logic[]): Set<string> {
  return new Set(lines.flatMap((line) => reader.textOf(line).match(TELLING_WORD) ?? []));
}
