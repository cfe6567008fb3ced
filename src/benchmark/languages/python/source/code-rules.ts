import type { CodeRules } from '../../syntax/code-rules.ts';
import { descendants } from '../../syntax/tree.ts';
import { isDocstring, setsVersion } from './inert-statements.ts';
import { docstring, outline } from './outline.ts';
import { isPlainlySame } from './plain-code.ts';
import { hasSyntaxError, PythonFile } from './syntax.ts';

export const codeRules: CodeRules = {
  read: (text) => new PythonFile(text),
  definitions: (file) => outline(file).members,
  documentation: docstring,
  references: ['VariableName'],
  inertNodes: (file) => [
    ...descendants(file.root, 'ExpressionStatement').filter(isDocstring),
    ...file.root.getChildren('AssignStatement').filter((each) => setsVersion(each, (node) => file.text(node))),
  ],
  isPlainlySame,
  hasError: hasSyntaxError,
  hasLocalErrors: true,
  lineComment: '#',
};
