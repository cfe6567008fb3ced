import type { SyntaxNode } from '@lezer/common';
import type { Mutant } from '../../../dataset/records/evidence.ts';
import type { Range } from '../../languages/syntax/tree.ts';
import type { Edit } from './edits.ts';
import type { SourceFile } from './source-file.ts';

export interface SmallChange extends Edit {
  kind: Exclude<Mutant['kind'], 'undone'>;
}

/** Lists the changes to an operator, a constant, a condition or a returned value, in the code that `isTouched` accepts. */
export function smallChanges(file: SourceFile, isTouched: (code: Range) => boolean): SmallChange[] {
  const replacements = Object.entries(file.rules.replacements);
  return file.nodes.filter(isTouched).flatMap((node) => {
    const range = { from: node.from, to: file.endOf(node) };
    const replaced = replacements.flatMap(([kind, textsFor]) =>
      textsFor(node, file.textOf).map((text) => ({ ...range, text, kind }) as SmallChange),
    );
    return [...replaced, ...otherOperators(file, node)].filter(isTouched);
  });
}

function otherOperators(file: SourceFile, node: SyntaxNode): SmallChange[] {
  const { operations, operators } = file.rules;
  const words = operations.includes(node.name) ? file.childrenOf(node).slice(1, -1) : [];
  if (words.some((word) => file.rules.isRequired?.(word, file.textOf))) return [];
  const operator = words.map(file.textOf).join(' ');
  const range = { from: words[0]?.from ?? 0, to: words.at(-1)?.to ?? 0 };
  return (operators[operator] ?? []).map((text) => ({ ...range, text, kind: 'operator' }));
}
