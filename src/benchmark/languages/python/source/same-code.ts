import { isDeepStrictEqual } from 'node:util';
import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { descendants } from '../../syntax/tree.ts';
import { isDocstring, setsVersion } from './inert-statements.ts';
import { PythonFile } from './syntax.ts';

/** Whether two versions of a file differ only in comments, docstrings, blank lines and the project's version number. */
export function isSameCode({ before, after }: BeforeAndAfter<string>): boolean {
  return isDeepStrictEqual(codeOf(new PythonFile(before)), codeOf(new PythonFile(after)));
}

function codeOf(file: PythonFile): string[] {
  const docstrings = descendants(file.root, 'ExpressionStatement').filter(isDocstring);
  const assignments = file.root.getChildren('AssignStatement');
  const versions = assignments.filter((each) => setsVersion(each, (node) => file.text(node)));
  return file.codeLines(file.root, [...docstrings, ...versions]);
}
