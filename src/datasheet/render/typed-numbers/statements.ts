import type { Nodes, Root } from 'mdast';
import { visit } from 'unist-util-visit';

/** A stretch of text, from the offset `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|approx|ca|cf))[.!?][*_)"]*\s/gi;

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

export function contains({ start, end }: Span, offset: number): boolean {
  return offset >= start && offset < end;
}

/**
 * Returns a function that gives the text which is read together with an offset: its sentence, or its row of a table.
 * For a table's heading, that is the heading and its column.
 */
export function statementFinder(root: Root, markdown: string): (offset: number) => Span[] {
  const statements: Span[][] = [];
  visit(root, (node) => {
    if (node.type === 'table') {
      const [head, ...body] = node.children;
      statements.push(...body.map((row) => [spanOf(row)]));
      for (const column of head?.children.keys() ?? [])
        statements.push(node.children.flatMap(({ children }) => children.slice(column, column + 1).map(spanOf)));
    } else if (['paragraph', 'heading', 'html'].includes(node.type)) {
      statements.push(...sentencesOf(spanOf(node), markdown).map((sentence) => [sentence]));
    } else return undefined;
    return 'skip';
  });
  return (offset) => statements.find(([first]) => first && contains(first, offset)) ?? [];
}

function sentencesOf({ start, end }: Span, markdown: string): Span[] {
  const breaks = Array.from(markdown.slice(start, end).matchAll(SENTENCE_END), ({ index }) => start + index + 1);
  return [start, ...breaks].map((from, index) => ({ start: from, end: breaks[index] ?? end }));
}
