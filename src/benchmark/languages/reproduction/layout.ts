// Lays out pieces of a test file as code of their own.

import type { SyntaxNode } from '@lezer/common';
import type { ParsedFile } from '../syntax/parsed-file.ts';
import { walk } from '../syntax/tree.ts';

/** Stands for a line end in a string until the report is complete, since indenting that line would change the value. */
export const STRING_BREAK = '\0';

/**
 * Writes a node's code without comments and outer indentation. `rewrite` may give other code for a node in it. It is
 * asked in the order of the text, and an empty answer removes the node with the comma after it.
 */
export function codeWith(
  file: ParsedFile,
  node: SyntaxNode,
  rewrite: (inner: SyntaxNode) => string | undefined,
): string {
  const marginOf = (text: string): string => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n') + 1))?.[0] ?? '';
  const margin = marginOf(file.text({ from: 0, to: node.from }));
  let [code, from, isAfterRemoval] = ['', node.from, false];
  const copyUpTo = (to: number): void => {
    const text = file.text({ from, to }).replace(/\s*\n/g, '\n').replaceAll(`\n${margin}`, '\n');
    code += (isAfterRemoval ? text.replace(/^,?\s*/, '') : text).replaceAll('\t', '  ');
  };
  walk(node, (inner) => {
    const isString = inner.name.endsWith('String');
    const own = isString
      ? file.text(inner).replace(/\r?\n/g, STRING_BREAK)
      : inner.type.isSkipped
        ? ''
        : rewrite(inner);
    if (own === undefined) return true;
    copyUpTo(inner.from);
    code = inner.type.isSkipped ? code.trimEnd() : code + own.replaceAll('\n', `\n${marginOf(code)}`);
    [from, isAfterRemoval] = [inner.to, own === '' && !inner.type.isSkipped];
    return false;
  });
  copyUpTo(node.to);
  return code.trimEnd();
}

/** Puts lines between two brackets, indented. */
export function bracketed(open: string, lines: string, close: string): string {
  return lines === '' ? open + close : `${open}\n${lines.replace(/^(?=.)/gm, '  ')}\n${close}`;
}

/** Lists the names of variables, functions and types in some code. */
export function namesIn(code: string): string[] {
  const withoutText = code.replace(/(['"])(?:\\.|(?!\1).)*\1/g, '');
  return withoutText.match(/(?<![\w$]|[^.]\.)[\p{L}_$][\p{L}\d_$]*/gu) ?? [];
}
