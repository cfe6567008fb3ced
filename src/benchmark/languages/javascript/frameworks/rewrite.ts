// Changes that a run makes to the files of its own checkout. They work alike in every framework, and with any compiler.

import type { SyntaxNode } from '@lezer/common';
import { descendants } from '../../syntax/tree.ts';
import { JavaScriptFile } from '../code/parse.ts';
import { testCalls } from '../tests/calls.ts';

/** Takes `.only` and the `f` of `fit` out of a test file, since they would keep the selected tests from running. */
export function withoutFocus(text: string): string {
  if (!/\.only\b|\bf(it|describe)\b/.test(text)) return text;
  const file = new JavaScriptFile(text);
  const marks = testCalls(file)
    .flatMap(({ callee }) => callee)
    .flatMap(({ from, to }) => {
      if (file.text({ from, to }) === 'only') return { from: text.lastIndexOf('.', from), to };
      return /^f(it|describe)$/.test(file.text({ from, to })) ? { from, to: from + 1 } : [];
    });
  return marks.reduce((rest, { from, to }) => rest.slice(0, from) + ' '.repeat(to - from) + rest.slice(to), text);
}

const STATEMENTS = [
  ...['Expression', 'Return', 'Throw', 'Break', 'Continue', 'If', 'For', 'While', 'Do', 'Switch', 'Try'].map(
    (kind) => `${kind}Statement`,
  ),
  'VariableDeclaration',
];
const LISTS = ['Script', 'Block', 'SwitchBody'];
const BRANCHES = ['IfStatement', 'ForStatement', 'WhileStatement', 'DoStatement'];

/**
 * Makes each statement of a source file tell `runner/javascript/preload.cjs` that it runs. They are numbered from `first`.
 * Returns the new text, and the line of each statement in the old.
 */
export function withNotedStatements(text: string, first: number): { text: string; lines: number[] } {
  const file = new JavaScriptFile(text);
  // A directive and a call of `super` must stay first.
  const canBeNoted = (node: SyntaxNode): boolean =>
    [...LISTS, ...BRANCHES].includes(node.parent?.name ?? '') && !/^(['"]use |super\()/.test(file.text(node));
  const statements = descendants(file.root, ...STATEMENTS).filter(canBeNoted);
  const insertions = statements.flatMap(({ from, to, parent }, index) => {
    const note = `\n// @ts-ignore\n;global.process.noteStatement(${first + index});`;
    if (LISTS.includes(parent?.name ?? '')) return { at: from, text: note };
    return [
      { at: from, text: `{${note}` },
      { at: to, text: '}' },
    ];
  });
  return {
    text: insertions
      .sort((a, b) => a.at - b.at)
      .reduceRight((rest, each) => rest.slice(0, each.at) + each.text + rest.slice(each.at), text),
    lines: statements.map(({ from }) => text.slice(0, from).split('\n').length),
  };
}
