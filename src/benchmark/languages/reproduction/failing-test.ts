// Finds where in its file a test failed, and which of its checks a report must show.

import type { SyntaxNode } from '@lezer/common';
import type { BeforeAndAfter, FailedCase } from '../../run/source-reader.ts';
import type { ParsedFile } from '../syntax/parsed-file.ts';
import { namedChildren, type Range, walk } from '../syntax/tree.ts';
import { loopedOver, type RowClues } from './tables.ts';
import type { Scope, TestSyntax } from './test-syntax.ts';

const MAX_LATER_CHECKS = 10;

export interface FailingTest extends RowClues {
  syntax: TestSyntax;
  text: string;
  /** Every scope of the file. */
  allScopes: Scope[];
  /** The scopes that the failures are in, outermost first. */
  scopes: Scope[];
  /** The innermost of those. */
  tests: Scope[];
  /** Each statement that failed, with the cases in which it did. */
  failures: { statement: SyntaxNode; cases: FailedCase[] }[];
  /** The statements to show: those that failed, and the new checks that they kept from being reached. */
  wanted: SyntaxNode[];
}

export const holds = (outer: Range, inner: Range): boolean => outer.from <= inner.from && inner.to <= outer.to;
export const isSame = (a: Range, b: Range): boolean => a.from === b.from && a.to === b.to;

/** A function's body may be one expression. */
export function statementsOf(body: SyntaxNode): SyntaxNode[] {
  return body.name === 'Block' || body.type.isTop ? namedChildren(body) : [body];
}

/** Undefined if the file does not define the test. */
export function failingTest(
  syntax: TestSyntax,
  file: ParsedFile,
  text: BeforeAndAfter<string>,
  cases: FailedCase[],
): FailingTest | undefined {
  const { all, steps } = scopesAndSteps(syntax, file);
  const around = (node: SyntaxNode): Scope[] => all.filter(({ body }) => holds(body, node));
  const isCheck = (step: SyntaxNode): boolean => syntax.checkOf(file, step) !== undefined;
  const oldCode = text.before.replace(/\s+/g, '');
  const isOld = (node: SyntaxNode): boolean => oldCode.includes(file.text(node).replace(/\s+/g, ''));

  const failures: FailingTest['failures'] = [];
  const lines = text.after.split(/(?<=\n)/);
  for (const failed of cases) {
    const [from = 0, to = 0] = [1, 0].map(
      (less) => lines.slice(0, Math.max((failed.line ?? 0) - less, 0)).join('').length,
    );
    const onLine = steps.filter((step) => step.from < to && step.to > from && around(step).length > 0);
    const statement = onLine.find(isCheck) ?? onLine.at(-1);
    if (!statement || all.some(({ body }) => holds(statement, body) && !isSame(statement, body))) continue;
    // Without a source map, the line is one of compiled code, and may fall anywhere in the file.
    const isPlausible = failed.error !== null || file.text(statement).includes('(') || isCheck(statement);
    if (!isPlausible || !around(statement).every((scope) => mayBeAround(file, scope, failed.id))) continue;
    const known = failures.find((each) => each.statement === statement);
    if (known) known.cases.push(failed);
    else failures.push({ statement, cases: [failed] });
  }

  const failing = failures.map(({ statement }) => statement);
  const tests =
    failing.length > 0
      ? [...new Set(failing.flatMap((statement) => around(statement).slice(-1)))]
      : namedBy(file, all, cases[0]?.id ?? '', around);
  const wanted = tests.flatMap((test) => {
    const own = failing.filter((step) => around(step).at(-1) === test);
    const inTest = steps.filter((step) => (own.length > 0 ? around(step).at(-1) === test : holds(test.body, step)));
    const start = own.length > 0 ? Math.min(...own.map(({ from }) => from)) : 0;
    const later = inTest.filter((step) => step.from > start && isCheck(step) && !own.includes(step));
    // An old check is a new demand if it is made of a table's rows, or was to follow a step that raised an error.
    const loops = steps.filter((step) => own.some((failed) => holds(step, failed)) && loopedOver(file, step));
    const isInLoop = (step: SyntaxNode): boolean => test.table !== undefined || loops.some((loop) => holds(loop, step));
    const demands = later.filter((step, at) => !isOld(step) || isInLoop(step) || (at === 0 && !own.some(isCheck)));
    // That a step gives no error goes without saying, if a check of its result follows.
    const telling = demands.filter(
      (step) => step === demands.at(-1) || syntax.checkOf(file, step)?.expected !== 'no error',
    );
    const shown = [...own, ...telling.slice(0, MAX_LATER_CHECKS)];
    return shown.length > 0 ? shown : inTest;
  });
  if (wanted.length === 0) return undefined;
  const scopes = all.filter(({ body }) => wanted.some((step) => holds(body, step)));
  const isMade = scopes.some(({ title, table }) => table || !/^(String|\w*DefName|FieldName)$/.test(title.name));
  const madeTitles = isMade ? cases.map(({ id }) => id.replace(/^.*?::/, '')) : [];
  const messages = cases.map(({ why }) => why);
  return {
    syntax,
    file,
    text: text.after,
    isOld,
    allScopes: all,
    scopes,
    tests,
    failures,
    wanted,
    madeTitles,
    messages,
  };
}

/** Lists a file's scopes and its other statements, in the order of the text. A check counts as one statement. */
function scopesAndSteps(syntax: TestSyntax, file: ParsedFile): { all: Scope[]; steps: SyntaxNode[] } {
  const [all, steps]: [Scope[], SyntaxNode[]] = [[], []];
  const visit = (body: SyntaxNode): void => {
    for (const statement of statementsOf(body)) {
      const scope = syntax.scopeOf(file, statement);
      if (scope) all.push(scope);
      else steps.push(statement);
      if (scope) visit(scope.body);
      else if (!syntax.checkOf(file, statement)) blocksIn({ syntax, file }, statement).forEach(visit);
    }
  };
  visit(file.root);
  return { all, steps };
}

/** Lists the outermost blocks in a statement. A body without braces counts as one if it is a test or a check. */
export function blocksIn({ syntax, file }: Pick<FailingTest, 'syntax' | 'file'>, statement: SyntaxNode): SyntaxNode[] {
  const blocks: SyntaxNode[] = [];
  walk(statement, (node) => {
    const isBody = node !== statement && !node.nextSibling && /Function$|^ForStatement$/.test(node.parent?.name ?? '');
    const isBlock =
      node.name === 'Block' || (isBody && Boolean(syntax.scopeOf(file, node) ?? syntax.checkOf(file, node)));
    if (isBlock) blocks.push(node);
    return !isBlock;
  });
  return blocks;
}

/** False if a scope's title is written out, and has a word that a test's id lacks. */
function mayBeAround(file: ParsedFile, { title, table }: Scope, id: string): boolean {
  const written =
    file
      .text(title)
      .replace(/\\\w+/g, ' ')
      .match(/[\p{L}\d]+/gu) ?? [];
  return table !== undefined || title.name !== 'String' || written.every((word) => id.includes(word));
}

/** Picks the scope whose title, with those around it, spells most of a test's id. */
function namedBy(file: ParsedFile, all: Scope[], id: string, around: (node: SyntaxNode) => Scope[]): Scope[] {
  const words = (text: string): string => ` ${text.replace(/[^\p{L}\d]+/gu, ' ').trim()} `;
  const name = words(id.replace(/^.*?::/, ''));
  const matched = ({ title }: Scope): number => (name.includes(words(file.text(title))) ? file.text(title).length : 0);
  const scores = all.map((scope) => matched(scope) && around(scope.body).reduce((sum, each) => sum + matched(each), 0));
  return all.filter((_, at) => scores[at] === Math.max(1, ...scores)).slice(0, 1);
}
