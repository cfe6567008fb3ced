// Reads lines taken from a diff. They may start or end in the middle of a statement, so no parser accepts them.

import { type Fragment, GAP } from '../../run/source-reader.ts';

/** How a language's lines are read. All patterns are global. In "marked" code, each string is its number in double quotes. */
export interface FragmentRules {
  /** Mends lines that start or end inside a string or a comment. */
  completed(lines: string): string;
  /** Matches a comment, in the first group, or a string. */
  notCode: RegExp;
  /** Matches a line of marked code that is really from the middle of some documentation. */
  prose?: RegExp;
  /** Matches an import in marked code. The first group has the number of its string, if it has one. */
  imports: RegExp;
  /** Matches the wording of an error in marked code, after a first group that stays. */
  wording: RegExp;
  /** Matches what makes a difference even in such wording. */
  logicInWording?: RegExp;
  /** Splits a string, as `notCode` matched it, at its placeholders. */
  fixedParts(string: string): string[];
  definedNames(marked: string): string[];
  usedNames(marked: string): string[];
}

/** A pattern for parentheses and what they hold, up to three deep. */
export const BRACKETED = String.raw`\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
const MARK = /"(\d+)"/g;

export function fragmentReader(rules: FragmentRules): (lines: string) => Fragment {
  return (lines) => {
    const strings: string[] = [];
    const mark = (text: string, comment?: string): string =>
      comment === undefined ? `"${strings.push(text) - 1}"` : '';
    const unmarked = (code: string): string => code.replace(MARK, (text, index) => strings[Number(index)] ?? text);
    const pieces = lines.split(GAP).map((piece) => rules.completed(piece).replace(rules.notCode, mark));
    const marked = rules.prose ? pieces.join('\n').replace(rules.prose, '') : pieces.join('\n');
    const logicIn = (wording: string): string[] =>
      (rules.logicInWording && unmarked(wording).match(rules.logicInWording)) ?? [];
    const logic = marked.replace(rules.wording, (wording, start) => start + logicIn(wording).join(''));
    const imported = new Set(captured(marked, rules.imports));
    return {
      code: unmarked(marked.replace(rules.imports, '')),
      logic: unmarked(logic.replace(/\s*\n/g, '\n').replace(/\(\s+/g, '(')),
      strings: strings.filter((_, index) => !imported.has(String(index))).flatMap(rules.fixedParts),
      defined: rules.definedNames(marked),
      used: rules.usedNames(marked),
    };
  };
}

/** Lists the first group of each match. */
export function captured(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, group = '']) => group);
}
