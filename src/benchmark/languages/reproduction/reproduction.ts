// Writes a test's failure as a bug report would: a few statements, what they should give, and what they gave. It works
// backwards from the failure, and keeps the statements on which the shown ones depend.

import type { SyntaxNode } from '@lezer/common';
import type { BeforeAndAfter, FailedCase } from '../../run/source-reader.ts';
import type { ParsedFile } from '../syntax/parsed-file.ts';
import { descendants, namedChildren } from '../syntax/tree.ts';
import { blocksIn, type FailingTest, failingTest, holds, isSame, statementsOf } from './failing-test.ts';
import { bracketed, codeWith, namesIn, STRING_BREAK } from './layout.ts';
import { outcomeLines } from './outcome.ts';
import { labelsOf, loopedOver, MAX_ROWS, rowsToShow } from './tables.ts';
import type { Scope, TestSyntax } from './test-syntax.ts';

const MAX_DEFINITION_LINES = 25;
/** The key of a field in a literal, which is no use of a variable of that name. */
const KEY = /(?<=[{,]\s*)[\w$]+:/g;

/** `file` is the parsed `text.after`. Undefined if it does not define the test. */
export function reproduce(
  syntax: TestSyntax,
  file: ParsedFile,
  text: BeforeAndAfter<string>,
  cases: FailedCase[],
): string | undefined {
  const test = failingTest(syntax, file, text, cases);
  // A test that fails only because a subtest does has nothing of its own to show.
  const isSeen = cases.some(({ line, error, compared }) => line !== null || error !== null || compared.length > 0);
  if (!test || !isSeen) return undefined;
  const unplaced = test.failures.length > 0 ? [] : outcomeLines(test, cases, undefined, ', somewhere in this');
  return [new Report(test).text(), ...unplaced].join('\n').replaceAll(STRING_BREAK, '\n');
}

class Report {
  readonly #test: FailingTest;
  /** The names that the code so far uses, and that earlier code must define. */
  readonly #needed = new Set<string>();
  /** The code of what the loops around the failure go through. */
  readonly #tables = new Set<string>();
  /** All the code so far, in no order. */
  #shown = '';

  constructor(test: FailingTest) {
    this.#test = test;
  }

  /** The file's imports and definitions come first, and then the test. */
  text(): string {
    const { file, syntax } = this.#test;
    const written = this.#written(file.root);
    const isHeader = (node: SyntaxNode): boolean => syntax.header(file, node, new Set()) !== undefined;
    const used = new Set(written.flatMap(([node, code]) => (isHeader(node) ? [] : namesIn(code))));
    const outer = statementsOf(file.root)
      .filter((statement) => !this.#holdsWanted(statement))
      .map((statement) => {
        const code = written.find(([node]) => isSame(node, statement))?.[1];
        return syntax.header(file, statement, used) ?? (code && shortened(code));
      });
    const main = written.map(([node, code]) => this.#holdsWanted(node) && code);
    return [outer, main]
      .map((codes) => codes.filter(Boolean).join('\n'))
      .filter(Boolean)
      .join('\n\n');
  }

  /** Writes those of a block's statements that matter, in their order. */
  #written(body: SyntaxNode): [SyntaxNode, string][] {
    const { file, syntax, tests } = this.#test;
    const isInTest = tests.some((test) => holds(test.body, body));
    const statements = statementsOf(body).filter(
      (each) => this.#holdsWanted(each) || !(syntax.scopeOf(file, each) || syntax.isBookkeeping(file.text(each))),
    );
    const written = new Map<SyntaxNode, string>();
    // A check in a callback, or in a deferred function, runs after the statements that follow it.
    const waits = statements.some((each) => this.#checksLater(each));
    for (const each of statements.toReversed()) {
      const mayMatter = (written.size > 0 || waits) && this.#matters(each, isInTest);
      if (mayMatter || this.#holdsWanted(each) || !this.#holdsWanted(body)) written.set(each, this.#statement(each));
    }
    // Outside a test, a definition may come after the code that uses it.
    for (let size = 0; !isInTest && size < written.size; ) {
      size = written.size;
      for (const each of statements)
        if (!written.has(each) && (this.#isNeeded(each) || this.#definesWanted(each)))
          written.set(each, this.#statement(each));
    }
    return [...written].filter(([, code]) => code !== '').sort(([a], [b]) => a.from - b.from);
  }

  #block(body: SyntaxNode): string {
    return this.#written(body)
      .map(([, code]) => code)
      .join('\n');
  }

  #holdsWanted(node: SyntaxNode): boolean {
    return this.#test.wanted.some((step) => holds(node, step));
  }

  #checksLater(statement: SyntaxNode): boolean {
    const { file, syntax } = this.#test;
    if (syntax.scopeOf(file, statement) || loopedOver(file, statement)) return false;
    return blocksIn(this.#test, statement).some(
      (block) => block.parent?.name.includes('Function') && this.#holdsWanted(block),
    );
  }

  #isNeeded(statement: SyntaxNode): boolean {
    const { file, syntax } = this.#test;
    return syntax.boundNames(file, statement).some((name) => this.#needed.has(name));
  }

  /** Whether later code may depend on a statement: it gives a name its value, or is there for its effect. */
  #matters(statement: SyntaxNode, isInTest: boolean): boolean {
    const { file, syntax } = this.#test;
    if (syntax.boundNames(file, statement).length > 0) return this.#isNeeded(statement);
    const inner = descendants(statement, 'Block').flatMap(statementsOf);
    if (inner.some((each) => syntax.scopeOf(file, each)) || this.#testsDefinedBy(statement).length > 0) return false;
    const code = file.text(statement);
    const isLoop = loopedOver(file, statement) !== undefined || /^(for\b|forEach\()/.test(code);
    if (isLoop && inner.some((each) => syntax.checkOf(file, each))) return false;
    const usesNeeded = namesIn(code.replace(KEY, '')).some((name) => this.#needed.has(name));
    return isInTest || /^before/.test(code) || (!/^after/.test(code) && usesNeeded);
  }

  /** Lists the tests in the function that a statement calls, if that is one of the file's own. */
  #testsDefinedBy(statement: SyntaxNode): Scope[] {
    const { file, syntax, allScopes } = this.#test;
    const [, callee] = /^([\w$]+)\(/.exec(file.text(statement)) ?? [];
    const helper = callee && statementsOf(file.root).find((each) => syntax.boundNames(file, each).includes(callee));
    return helper ? allScopes.filter(({ body }) => holds(helper, body)) : [];
  }

  /** Whether a statement gives new cases to the helper that defines the failing test. */
  #definesWanted(statement: SyntaxNode): boolean {
    return this.#testsDefinedBy(statement).some(({ body }) => this.#holdsWanted(body)) && !this.#test.isOld(statement);
  }

  #statement(statement: SyntaxNode): string {
    const { file, syntax, wanted, failures, scopes } = this.#test;
    const scope = syntax.scopeOf(file, statement);
    if (scope) return this.#scope(scope);
    const check = syntax.checkOf(file, statement);
    const isWanted = wanted.some((step) => isSame(step, statement));
    // A helper's checks are shown, but for those that only stop it after an error.
    const isPassedOver = check?.expected === 'no error' || scopes.some(({ body }) => holds(body, statement));
    if (check && !isWanted && isPassedOver) return this.#use(check.effect ?? '');

    const code = check?.expected ? this.#use(check.code) : this.#code(statement, isWanted);
    // Whatever value a name had before this statement replaces it does not matter.
    const { parent } = statement;
    const isSureToRun = parent && !parent.type.isTop && this.#holdsWanted(parent);
    for (const name of isSureToRun ? syntax.boundNames(file, statement) : [])
      if (namesIn(code).filter((each) => each === name).length === 1) this.#needed.delete(name);
    const failed = failures.find((each) => isSame(each.statement, statement));
    const isLast = wanted.every(({ from }) => from <= statement.from);
    // A statement that failed without an error is a check of a form that is not known, and so is what it expects.
    const hasRaised = !check && isLast && failed?.cases.every(({ error }) => error !== null);
    const expected = check?.expected ? this.#use(check.expected) : hasRaised && 'no error';
    const outcome = failed ? outcomeLines(this.#test, failed.cases, check) : [];
    return [code, expected && `// Expected: ${expected.replace(/[\n\0]/g, '\n//   ')}`, ...outcome]
      .filter(Boolean)
      .join('\n');
  }

  /** A scope that the framework runs for each row of a table is written as a loop. */
  #scope({ body, table }: Scope): string {
    const { file } = this.#test;
    const code = this.#block(body);
    if (!table) return code;
    this.#tables.add(file.text(table));
    const parameters = namedChildren(body.parent?.getChild('ParamList')).filter(({ name }) => !name.startsWith('Type'));
    const row = parameters.map((each) => file.code(each)).join(', ');
    return bracketed(`for (const ${parameters.length > 1 ? `[${row}]` : row} of ${this.#code(table)}) {`, code, '}');
  }

  /** Writes a node's own code, with only what matters of the blocks and the tables in it. */
  #code(node: SyntaxNode, isWanted = false): string {
    const { file, syntax } = this.#test;
    const looped = this.#holdsWanted(node) ? loopedOver(file, node) : undefined;
    if (looped) this.#tables.add(looped);
    const isNamedTable = syntax.boundNames(file, node).some((name) => this.#tables.has(name));
    const hasCases = isNamedTable || this.#definesWanted(node);
    const isTable = (list: SyntaxNode): boolean =>
      hasCases ||
      [...this.#tables].some((table) => table.endsWith(file.text(list))) ||
      (isWanted && namedChildren(list).length > MAX_ROWS && syntax.checkOf(file, node) !== undefined);
    // The blocks come first, since they say which fields of a table are read.
    const blocks = new Map(
      blocksIn(this.#test, node)
        .reverse()
        .map((block) => [block.from, bracketed('{', this.#block(block), '}')]),
    );
    const codeOf = (blockAt: (from: number) => string | undefined): string =>
      codeWith(file, node, (inner) => {
        if (blocks.has(inner.from)) return blockAt(inner.from);
        return syntax.tables.includes(inner.name) && isTable(inner) ? this.#table(inner) : undefined;
      });
    const code = codeOf((from) => blocks.get(from));
    // A name that a block both defines and uses is not needed from outside it.
    this.#use(isNamedTable ? code : codeOf(() => '{}'));
    return code;
  }

  #table(table: SyntaxNode): string {
    const { file } = this.#test;
    const rows = rowsToShow(table, this.#test).map((row) => {
      const labels = labelsOf(file, row, this.#shown);
      return codeWith(file, row, (inner) => {
        if (!labels.some((label) => isSame(label, inner))) return undefined;
        // A value without a field's name holds a place in its row.
        return inner.getChild(':') ? '' : '"…"';
      });
    });
    const [open, close] = [file.text(table.firstChild), file.text(table.lastChild)];
    if (!file.text(table).includes('\n')) return open + rows.join(', ') + close;
    return bracketed(open, rows.map((row) => `${row},`).join('\n'), close);
  }

  #use(code: string): string {
    for (const name of namesIn(code)) this.#needed.add(name);
    this.#shown += `${code}\n`;
    return code;
  }
}

function shortened(code: string): string {
  const lines = code.split('\n');
  return lines.length > MAX_DEFINITION_LINES ? [...lines.slice(0, MAX_DEFINITION_LINES), '  ...'].join('\n') : code;
}
