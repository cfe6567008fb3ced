// Tells a feature from a fix: a feature's tests do not compile on the parent, because they use a name that it lacks.

import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { descendants } from '../../syntax/tree.ts';
import { GoFile } from '../code/parse.ts';

/** The compiler's words for a name that is not declared, in old releases and new. */
const MISSING_NAME =
  /(?:undefined: (?:[\p{L}\d_]+\.)?|has no (?:field or )?method |unknown field '?|\(missing (?:method )?)([\p{L}\d_]+)/u;
const DECLARATIONS = ['FunctionDecl', 'MethodDecl', 'TypeSpec', 'VarSpec', 'ConstSpec', 'FieldDecl', 'MethodElem'];

/** Returns the name that a compiler's error says is missing, if it is such an error. */
export function missingName(error: string): string | undefined {
  return MISSING_NAME.exec(error)?.[1];
}

export function lacksName(why: string, fix: BeforeAndAfter<string>): boolean {
  const name = /\.go:\d+: /.test(why) && missingName(why);
  if (!name) return false;
  // Another type may have had a field or a method of that name all along.
  const count = (file: GoFile): number =>
    descendants(file.root, ...DECLARATIONS)
      .flatMap((node) => [...node.getChildren('DefName'), ...node.getChildren('FieldName')])
      .filter((node) => file.text(node) === name).length;
  return count(new GoFile(fix.after)) > count(new GoFile(fix.before));
}
