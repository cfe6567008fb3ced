import type { SyntaxNode, Tree } from '@lezer/common';
import { descendants, type Range, walk } from './tree.ts';

/** A language's parser, and the names of some of its node types. */
export interface Grammar {
  /** The tree's offsets must be those of `text`. */
  parse(text: string): Tree;
  /** The nodes in which white space is part of the value. */
  strings: string[];
  comments: string[];
  /** Whether a comment is an instruction to the compiler, and so is code. */
  isDirective?(comment: SyntaxNode, file: ParsedFile): boolean;
}

/** A parser would take a byte-order mark for a letter of the first word. */
export function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '\n');
}

/** A file with its syntax tree. Its offsets are those of the text that it was given. */
export class ParsedFile {
  readonly root: SyntaxNode;
  readonly #text: string;
  readonly #grammar: Grammar;

  constructor(text: string, grammar: Grammar) {
    this.#text = withoutMark(text);
    this.#grammar = grammar;
    this.root = grammar.parse(text).topNode;
  }

  text(range: Range | null | undefined): string {
    return range ? this.#text.slice(range.from, range.to) : '';
  }

  /** Returns a node's text without its comments, and without the indentation of its first line, except inside strings. */
  code(node: SyntaxNode): string {
    const { comments, strings } = this.#grammar;
    const margin = /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', node.from) + 1, node.from))?.[0];
    const outdented = (range: Range): string =>
      this.text(range).replace(/\s*\n/g, '\n').replaceAll(`\n${margin}`, '\n');
    let [code, from] = ['', node.from];
    for (const inner of descendants(node, ...comments, ...strings)) {
      if (inner.from < from) continue;
      const before = outdented({ from, to: inner.from });
      code += comments.includes(inner.name) ? before.trimEnd() : before + this.text(inner).replaceAll('\r\n', '\n');
      from = inner.to;
    }
    return (code + outdented({ from, to: node.to })).trimEnd();
  }

  /** Finds the whole lines of a statement. Its node may have the blank lines and comments after it, which are left out. */
  lineRange(node: SyntaxNode): Range {
    const rest = /[^\r\n]*(\r\n?|\n)?/y;
    rest.lastIndex = this.#endOfCode(node);
    rest.test(this.#text);
    return { from: this.#startOfMargin(node), to: rest.lastIndex };
  }

  /** Whether a node has only white space before it on its line. */
  startsLine(node: SyntaxNode): boolean {
    return '\r\n'.includes(this.#text.charAt(this.#startOfMargin(node) - 1));
  }

  /** Lists the comments that lie directly above a node: each starts a line, and no blank line comes between. */
  commentsAbove(node: SyntaxNode): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    for (let next = node; ; ) {
      let end = next.from;
      while (/\s/.test(this.#text.charAt(end - 1))) end--;
      const above = this.root.resolveInner(end, -1);
      const hasBlankLine = /\n\s*\n/.test(this.#text.slice(end, next.from));
      if (hasBlankLine || !this.#grammar.comments.includes(above.name) || !this.startsLine(above)) return found;
      found.unshift(above);
      next = above;
    }
  }

  /**
   * Lists a node's lines without comments, blank lines, line ends and the nodes in `omitted`. A string of several lines
   * stays in one, since the blank lines in it are part of its value.
   */
  codeLines(node: SyntaxNode, omitted: SyntaxNode[] = []): string[] {
    const { comments, strings, isDirective } = this.#grammar;
    const omittedEnds = new Map(omitted.map(({ from, to }) => [from, to]));
    let at = node.type.isTop ? 0 : this.#startOfMargin(node);
    let code = '';
    walk(node, (inner) => {
      const isComment = comments.includes(inner.name) && !isDirective?.(inner, this);
      const isOmitted = !inner.type.isTop && omittedEnds.get(inner.from) === inner.to;
      if (!isComment && !isOmitted && !strings.includes(inner.name)) return true;
      code += this.#text.slice(at, inner.from);
      // A comment of several lines ends a statement, as a line end does.
      if (isComment) code += this.text(inner).replace(/[^\r\n]/g, '');
      else if (!isOmitted) code += this.text(inner).replace(/\r\n?|\n/g, '\\n');
      at = inner.to;
      return false;
    });
    const lines = (code + this.#text.slice(at, node.to)).split(/[\r\n]/);
    return lines.map((line) => line.trimEnd()).filter(Boolean);
  }

  #startOfMargin({ from }: SyntaxNode): number {
    while (from > 0 && ' \t'.includes(this.#text.charAt(from - 1))) from--;
    return from;
  }

  #endOfCode(node: SyntaxNode): number {
    const { comments, strings } = this.#grammar;
    let last = node.lastChild;
    while (last && (comments.includes(last.name) || last.from === last.to)) last = last.prevSibling;
    return last && !strings.includes(node.name) ? this.#endOfCode(last) : node.to;
  }
}
