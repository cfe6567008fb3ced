import { isDeepStrictEqual } from 'node:util';
import type { SyntaxNode } from '@lezer/common';
import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { descendants, PythonFile } from './syntax.ts';

const VERSION_NAME = /^_*(version(_?(info|tuple|str|string))?|release|major|minor|micro|patch)_*$/i;

/** Whether two versions of a file differ only in comments, docstrings, blank lines and the project's version number. */
export function isSameCode({ before, after }: BeforeAndAfter<string>): boolean {
  return isDeepStrictEqual(codeOf(new PythonFile(before)), codeOf(new PythonFile(after)));
}

function codeOf(file: PythonFile): string[] {
  const docstrings = descendants(file.root, 'ExpressionStatement').filter(
    ({ firstChild, lastChild }) => firstChild?.name === 'String' && lastChild?.from === firstChild.from,
  );
  const setsVersion = (statement: SyntaxNode): boolean =>
    descendants(statement, 'VariableName').every((name) => VERSION_NAME.test(file.text(name)));
  return file.codeLines(file.root, [...docstrings, ...file.root.getChildren('AssignStatement').filter(setsVersion)]);
}
