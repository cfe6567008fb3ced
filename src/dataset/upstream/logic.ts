// Reduces the versions of a file to their lines of logic, in a form that is quick to search.

import { sectionReader } from './section-reader.ts';

/** Some lines, each as the `LINE_WIDTH` characters that spell its number. `includes` finds a run of whole lines in it. */
export type Logic = string;
export const LINE_WIDTH = 2;

/** Whoever undoes a fix by hand may well leave or add any of these: a blank line, a comment, an import. */
const NOT_LOGIC = /^\s*(?:$|#|\/\/|\/\*|\*(?:\s|\/|$)|import\s|from \S+ import\s)/;
const FIRST_DOCSTRING = /^[ \t]*[ru]?("""|''')[\s\S]*?\1/;
const DOCSTRING = /(:\s*\n)[ \t]*[ru]?("""|''')[\s\S]*?\2/g;
/** Matches a docstring and the place where one could start, to skip them, and captures any other empty line. */
const EMPTY_LINE = /:\s*\n(?:[ \t]*[ru]?("""|''')[\s\S]*?(?:\1|$))?|(\n\r?\n)/g;

/** Numbers the lines that it meets, so only the logic from one reader can be compared. */
export class LogicReader {
  readonly #logicOfLine = new Map<string, Logic>();
  readonly #lines: string[] = [];
  readonly #paragraphs = sectionReader(endOfParagraph, (text) =>
    text
      .replace(DOCSTRING, '$1')
      .split('\n')
      .filter((line) => !NOT_LOGIC.test(line))
      .map((line) => this.#numbered(withoutComment(line).trimEnd()))
      .join(''),
  );

  /** A file that does not exist has no lines. Any other has one more at each end. */
  read(file: Buffer | undefined): Logic {
    if (!file) return '';
    const text = file.toString('latin1');
    const paragraphs = this.#paragraphs(text, FIRST_DOCSTRING.exec(text)?.[0].length);
    return [this.#numbered('<start>'), ...paragraphs, this.#numbered('<end>')].join('');
  }

  /** Gives the text of one line. */
  textOf(line: Logic): string {
    return this.#lines[numberAt(line, 0)] ?? '';
  }

  #numbered(line: string): Logic {
    let logic = this.#logicOfLine.get(line);
    if (logic === undefined) {
      const number = this.#lines.push(line) - 1;
      // Only the second character has its top bit set, so no match can start in the middle of a line.
      logic = String.fromCharCode(number & 0x7fff, 0x8000 | (number >> 15));
      this.#logicOfLine.set(line, logic);
    }
    return logic;
  }
}

export function linesOf(logic: Logic): Logic[] {
  return logic.match(/../gs) ?? [];
}

/** Lists the numbers of some lines. */
export function numbersOf(logic: Logic): number[] {
  const numbers: number[] = [];
  for (let at = 0; at < logic.length; at += LINE_WIDTH) numbers.push(numberAt(logic, at));
  return numbers;
}

function numberAt(logic: Logic, at: number): number {
  return logic.charCodeAt(at) | ((logic.charCodeAt(at + 1) & 0x7fff) << 15);
}

function endOfParagraph(text: string, start: number): number {
  EMPTY_LINE.lastIndex = start;
  for (let match = EMPTY_LINE.exec(text); match; match = EMPTY_LINE.exec(text))
    if (match[2]) return EMPTY_LINE.lastIndex;
  return text.length;
}

function withoutComment(line: string): string {
  const start = line.indexOf('  # ');
  return start === -1 ? line : line.slice(0, start);
}
