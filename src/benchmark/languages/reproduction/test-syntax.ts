// What a language with braces says of its tests' code, so that a failure can be written as a bug report.

import type { SyntaxNode } from '@lezer/common';
import type { ParsedFile } from '../syntax/parsed-file.ts';

/** A test, a group of tests or a subtest. A report shows what is in it, and neither its name nor its wrapping. */
export interface Scope {
  /** Its name, or the expression that makes it. */
  title: SyntaxNode;
  body: SyntaxNode;
  /** The table of cases, if the framework runs the body once for each. */
  table?: SyntaxNode;
}

/** An assertion, as some code and what is expected of it. */
export interface Check {
  /** Empty if the assertion only says that it must not be reached. */
  code: string;
  /** Absent for a call to a helper that makes checks of its own. */
  expected?: string;
  /** What happened, if the check failed and no value was seen. Absent if the values that it compared say more. */
  otherwise?: string;
  /** The part of the assertion that later code may depend on, such as a call that must give no error. */
  effect?: string;
}

export interface TestSyntax {
  /** The node types that may be a table of cases. */
  tables: string[];
  /** What code does when it ends with an error, as in "… RangeError". */
  raises: string;
  /** Which of the two values of a failed comparison its runner gives first. */
  firstCompared: 'actual' | 'expected';
  scopeOf(file: ParsedFile, statement: SyntaxNode): Scope | undefined;
  checkOf(file: ParsedFile, statement: SyntaxNode): Check | undefined;
  /** The names that a statement declares or assigns. Empty if it is there for its effect. */
  boundNames(file: ParsedFile, statement: SyntaxNode): string[];
  /** Whether a statement only talks to the test framework, as by saying that the test has ended. */
  isBookkeeping(code: string): boolean;
  /** For an import or the like, returns as much of it as code that has the `used` names needs, which may be nothing. */
  header(file: ParsedFile, statement: SyntaxNode, used: Set<string>): string | undefined;
}

export function truth(code: string, expected: boolean): Check {
  return { code, expected: `a ${expected} value`, otherwise: `a ${!expected} value` };
}

/** People write the expected value on either side. It is the second, unless only the first is a literal or named so. */
export function equality(first: string, second: string): Check {
  const isExpectation = (code: string): boolean =>
    /^(['"`\d[{]|-\d|(true|false|nil|null|undefined)$|(\w+\.)?(want|expect)|t[tc]\.\w+$)/i.test(code);
  const isSwapped = isExpectation(first) && !isExpectation(second);
  return isSwapped ? { code: second, expected: first } : { code: first, expected: second };
}

/** Writes a method's name, such as `toHaveLength`, as words, followed by its arguments. */
export function inWords(method: string, args: string[]): string {
  const words = method.replace(/(?<=[a-z])(?=[A-Z])|\./g, ' ').toLowerCase();
  return `${words} ${args.join(', ')}`.trim();
}
