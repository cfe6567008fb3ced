// Helpers for the syntax trees of @lezer/python.

import type { SyntaxNode, Tree } from '@lezer/common';
import { parser } from '@lezer/python';

export interface Range {
  from: number;
  to: number;
}

/** The parser would take a byte-order mark for a letter of the first word. */
function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '\n');
}

export function parsePython(text: string): Tree {
  return parser.parse(withoutMark(text));
}

/** A parsed Python file. Its offsets are those of the text that it was given. */
export class PythonFile {
  readonly root: SyntaxNode;
  readonly #text: string;

  constructor(text: string) {
    this.#text = withoutMark(text);
    this.root = parsePython(text).topNode;
  }

  text(range: Range | null | undefined): string {
    return range ? this.#text.slice(range.from, range.to) : '';
  }

  /** Returns a node's text without its comments, and without the indentation of its first line, except inside strings. */
  code(node: SyntaxNode): string {
    const margin = /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', node.from) + 1, node.from))?.[0];
    const outdented = (range: Range): string =>
      this.text(range).replace(/\s*\n/g, '\n').replaceAll(`\n${margin}`, '\n');
    let [code, from] = ['', node.from];
    for (const inner of descendants(node, 'Comment', 'String', 'FormatString')) {
      if (inner.from < from) continue;
      const before = outdented({ from, to: inner.from });
      code += inner.name === 'Comment' ? before.trimEnd() : before + this.text(inner).replaceAll('\r\n', '\n');
      from = inner.to;
    }
    return (code + outdented({ from, to: node.to })).trimEnd();
  }

  /** Finds the whole lines of a statement. Its node also has the blank lines and comments after it, which are left out. */
  lineRange(node: SyntaxNode): Range {
    const before = this.#text.slice(0, node.from);
    const rest = /[^\r\n]*(\r\n?|\n)?/y;
    rest.lastIndex = endOfCode(node);
    rest.test(this.#text);
    let from = before.length;
    while (from > 0 && ' \t'.includes(before.charAt(from - 1))) from--;
    return { from, to: rest.lastIndex };
  }

  /**
   * Lists a node's lines without comments, blank lines, line ends and the nodes in `omitted`. A string of several lines
   * stays in one, since the blank lines in it are part of its value.
   */
  codeLines(node: SyntaxNode, omitted: SyntaxNode[] = []): string[] {
    const omittedEnds = new Map(omitted.map(({ from, to }) => [from, to]));
    let at = node.type.isTop ? 0 : this.lineRange(node).from;
    let code = '';
    walk(node, (inner) => {
      const isString = inner.name === 'String' || inner.name === 'FormatString';
      const isOmitted = inner.name === 'Comment' || (!inner.type.isTop && omittedEnds.get(inner.from) === inner.to);
      if (!isString && !isOmitted) return true;
      code += this.#text.slice(at, inner.from) + (isOmitted ? '' : this.text(inner).replace(/\r\n?|\n/g, '\\n'));
      at = inner.to;
      return false;
    });
    const lines = (code + this.#text.slice(at, node.to)).split(/[\r\n]/);
    return lines.map((line) => line.trimEnd()).filter(Boolean);
  }
}

/** Visits a node and those under it, in the order of the text. `visit` returns false to skip a node's children. */
export function walk(node: SyntaxNode, visit: (node: SyntaxNode) => boolean): void {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!visit(next)) continue;
    for (let child = next.lastChild; child; child = child.prevSibling) pending.push(child);
  }
}

/** Lists the nodes of these types under a node. */
export function descendants(node: SyntaxNode, ...types: string[]): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  walk(node, (inner) => {
    if (types.includes(inner.name)) found.push(inner);
    return true;
  });
  return found;
}

/** Lists the children that are expressions. The grammar leaves some, such as comparisons, out of its group of that name. */
export function expressionsIn(node: SyntaxNode | null): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (child.type.is('Expression') || child.name.endsWith('Expression')) found.push(child);
  return found;
}

export function hasSyntaxError(node: SyntaxNode): boolean {
  // The grammar lacks `yield` without a value, and marks the gap with an empty error.
  return descendants(node, '⚠').some(({ from, to, prevSibling }) => from < to || prevSibling?.name !== 'yield');
}

function endOfCode(node: SyntaxNode): number {
  let last = node.lastChild;
  while (last && (last.name === 'Comment' || last.from === last.to)) last = last.prevSibling;
  return last && !node.name.endsWith('String') ? endOfCode(last) : node.to;
}
