// Reads a syntax tree as statements and blocks, in a form in which layout, comments and types make no difference.

import type { SyntaxNode } from '@lezer/common';
import type { Range } from '../../languages/syntax/tree.ts';
import type { ImportedName, MutationRules, TextOf } from '../../run/mutation-rules.ts';

export interface Statement extends Range {
  node: SyntaxNode;
  clauses: Clause[];
  /** The tokens after its last block. For a simple statement, that is all of them. */
  tail: string[];
  /** All of its tokens, with those of its blocks. */
  tokens: string[];
  /** Equal for two statements that are the same code. */
  key: string;
  /** Set for a function or a class, to its name. */
  declares?: string;
  imports: ImportedName[];
}

/** A block with the code that leads to it, such as `else` or a function's signature. */
export interface Clause extends Range {
  keyword: Token;
  /** The tokens between the keyword and the block. */
  header: string[];
  block: Block;
}

export interface Block extends Range {
  /** The statements that make a difference to what the code does. */
  statements: Statement[];
  /** Every statement. */
  all: Range[];
}

/** One version of changed code: whole statements, or a clause with its statements, or only a clause's header. */
export interface Side extends Range {
  statements: Statement[];
  tokens: string[];
}

interface Token extends Range {
  text: string;
}

export interface Name extends Token {
  isDefinition: boolean;
}

/** Tokens that stand for the start and the end of a node, so that parentheses can be left out. */
const [OPEN, CLOSE] = ['\u0001', '\u0002'];

export class SourceFile {
  readonly text: string;
  readonly rules: MutationRules;
  readonly top: Block;
  /** The nodes that make a difference to what the code does, each before those under it. */
  readonly nodes: SyntaxNode[] = [];
  /** Every string, whether or not it makes a difference. */
  readonly strings: Range[] = [];
  readonly wordsOfAnnotations = new Set<string>();
  readonly #names: Name[] = [];

  constructor(text: string, rules: MutationRules) {
    this.text = text;
    this.rules = rules;
    const tree = rules.parse(text);
    tree.iterate({
      enter: ({ name, from, to }) => void (rules.strings.includes(name) && this.strings.push({ from, to })),
    });
    this.top = { ...this.#block(tree.topNode), from: 0, to: text.length };
  }

  readonly textOf: TextOf = (node) => (node ? this.text.slice(node.from, this.endOf(node)) : '');

  /** Finds where a node's code ends. The node itself may go on over blank lines and comments. */
  endOf(node: SyntaxNode): number {
    const last = this.rules.strings.includes(node.name) ? undefined : this.childrenOf(node).at(-1);
    return last ? this.endOf(last) : node.to;
  }

  childrenOf(node: SyntaxNode): SyntaxNode[] {
    const children: SyntaxNode[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling)
      if (child.from < child.to && !this.rules.comments.includes(child.name) && !this.#isLeadingSemicolon(child.from))
        children.push(child);
    return children;
  }

  /** Lists the names in a range, but for those that imports bind. */
  namesIn({ from, to }: Range): Name[] {
    return this.#names.filter((name) => name.from >= from && name.to <= to);
  }

  /** Code without semicolons puts one before a line that starts with a bracket. It belongs to that line's statement. */
  #isLeadingSemicolon(at: number): boolean {
    return this.text[at] === ';' && /\n[ \t]*;[([`]$/.test(this.text.slice(Math.max(0, at - 200), at + 2));
  }

  /** Finds the text from a statement to the end of `last`. */
  #rangeOf(node: SyntaxNode, last = node): Range {
    return { from: node.from - Number(this.#isLeadingSemicolon(node.from - 1)), to: this.endOf(last) };
  }

  #block(node: SyntaxNode): Block {
    // By Lezer's convention, the other children are keywords and punctuation.
    const nodes = this.childrenOf(node).filter(({ name }) => /^[A-Z]/.test(name));
    return this.#blockOf(nodes, { from: node.from, to: this.endOf(node) });
  }

  #blockOf(nodes: SyntaxNode[], range: Range): Block {
    const { labels, isInert } = this.rules;
    const groups: [SyntaxNode, ...SyntaxNode[]][] = [];
    for (const node of nodes) {
      const open = groups.at(-1);
      if (open && labels.includes(open[0].name) && !labels.includes(node.name)) open.push(node);
      else groups.push([node]);
    }
    const active = groups.filter(([node]) => !isInert(node, this.textOf));
    return {
      ...range,
      statements: active.map(([node, ...labelled]) => this.#statement(node, labelled)),
      all: groups.map((group) => this.#rangeOf(group[0], group.at(-1))),
    };
  }

  /** A label is read as a statement whose block has the statements that it leads. */
  #statement(node: SyntaxNode, labelled: SyntaxNode[]): Statement {
    const imports = this.rules.imports(node, this.textOf);
    const range = this.#rangeOf(node, labelled.at(-1));
    const parts =
      imports.length > 0
        ? imports.map(({ name, source }) => ({ ...range, text: `${source} ${name}` }))
        : this.#parts(node);
    const isLabel = this.rules.labels.includes(node.name);
    const led = isLabel ? [this.#blockOf(labelled, { from: this.endOf(node), to: range.to })] : [];
    const clauses: Clause[] = [];
    let pending: Token[] = [];
    for (const part of [...parts, ...led]) {
      if ('text' in part) {
        pending.push(part);
        continue;
      }
      clauses.push(clauseOf(pending, part));
      pending = [];
    }
    const tokens = [...parts, ...led].flatMap((part) =>
      'text' in part ? part.text : [OPEN, ...part.statements.flatMap((each) => each.tokens), CLOSE],
    );
    const declares = this.rules.declaredName(node, this.textOf);
    const tail = pending.map(({ text }) => text);
    return { ...range, node, clauses, tail, tokens, key: tokens.join('\0'), declares, imports };
  }

  #parts(node: SyntaxNode): (Token | Block)[] {
    const { rules, textOf } = this;
    const { name, from, to } = node;
    if (rules.blocks.includes(name)) return [this.#block(node)];
    if (rules.annotations.includes(name)) {
      for (const word of textOf(node).match(/\w+/g) ?? []) this.wordsOfAnnotations.add(word);
      return [];
    }
    this.nodes.push(node);
    const wrapped = rules.wrappedValue(node, textOf);
    if (wrapped) return this.#parts(wrapped);
    if (rules.names.includes(name))
      this.#names.push({ text: textOf(node), from, to, isDefinition: rules.isDefinition(node) });

    const children = this.childrenOf(node).filter(
      (child, index, all) => child.name !== ';' && !(child.name === ',' && /^[)\]}]$/.test(all[index + 1]?.name ?? '')),
    );
    const parts = children.flatMap((child) => this.#parts(child));
    if (rules.strings.includes(name)) return [{ text: rules.plainString(node, textOf), from, to }];
    if (children.length === 0) return [{ text: textOf(node), from, to }];
    if (parts.some((part) => 'statements' in part)) return parts;
    return [{ text: OPEN, from, to: from }, ...parts, { text: CLOSE, from: to, to }];
  }
}

function clauseOf([first, ...rest]: Token[], block: Block): Clause {
  const start = first ?? { text: '', from: block.from, to: block.from };
  const second = start.text === 'else' && rest[0]?.text === 'if' ? rest.shift() : undefined;
  const keyword = second ? { text: 'else if', from: start.from, to: second.to } : start;
  return { from: keyword.from, to: block.to, keyword, header: rest.map(({ text }) => text), block };
}

export function sideOf(statements: Statement[]): Side {
  const [from, to] = [statements[0]?.from ?? 0, statements.at(-1)?.to ?? 0];
  return { from, to, statements, tokens: statements.flatMap(({ tokens }) => tokens) };
}

/** Lists some statements, each followed by those in its blocks, however deep. */
export function withNested(statements: Statement[]): Statement[] {
  return statements.flatMap((each) => [each, ...withNested(each.clauses.flatMap(({ block }) => block.statements))]);
}

/** Whether a statement has the code of another in one of its blocks. */
export function encloses(outer: Statement, inner: Statement): boolean {
  return outer.key !== inner.key && withNested([outer]).some(({ key }) => key === inner.key);
}
