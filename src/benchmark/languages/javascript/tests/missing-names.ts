// Tells a feature from a fix: a feature's tests fail on the parent because they use a name that it does not have yet.

import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { descendants } from '../../syntax/tree.ts';
import { JavaScriptFile } from '../code/parse.ts';

/** The words of Node, of the frameworks and of TypeScript's compiler for a name that is not there. */
const MISSING = [
  /([\w$]+)(?:\)|['"]\])? is not a (?:function|constructor)/,
  /(?:not provide an export named|Named export|has no exported member(?: named)?|No matching export .* for import) ['"]([\w$]+)/,
  /'([\w$]+)'(?:, and '.*')? does not exist (?:on|in) type/,
  /(?:[Pp]roperty|spy on the|spy the) [`"']?([\w$]+)[`"']? (?:does not exist|is not defined|property because)/,
  /non-existent (?:own )?property ([\w$]+)/,
];
const NAMES = ['VariableDefinition', 'VariableName', 'PropertyDefinition', 'PropertyName', 'TypeDefinition'];

/**
 * Whether a failure is only for a name that the fix adds. If the parent's own code already calls the name, as with a
 * forgotten import, the failure is a defect.
 */
export function lacksName(why: string, fix: BeforeAndAfter<string>): boolean {
  const name = MISSING.map((pattern) => pattern.exec(why)?.[1]).find(Boolean);
  if (name === undefined) return false;
  const [before, after] = [fix.before, fix.after].map((text) => {
    const file = new JavaScriptFile(text);
    const uses = descendants(file.root, ...NAMES).filter((node) => file.text(node) === name);
    const isOffered = uses.some(({ parent }) => {
      const holders = [parent?.name, parent?.parent?.name];
      return holders.some((each) =>
        /^(ExportDeclaration|ExportGroup|Property|AssignmentExpression|ClassBody)$/.test(each ?? ''),
      );
    });
    return { isUsed: uses.length > 0, isOffered, isDeclared: uses.some((node) => node.name === 'VariableDefinition') };
  });
  // A function that was the module's own, and is now exported, is as new to the tests.
  return Boolean(after?.isUsed && (!before?.isUsed || (before.isDeclared && !before.isOffered && after.isOffered)));
}
