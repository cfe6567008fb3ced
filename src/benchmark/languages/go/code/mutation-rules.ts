import type { SyntaxNode } from '@lezer/common';
import type { MutationRules, TextOf } from '../../../run/mutation-rules.ts';
import { otherNumbers, otherStrings } from '../../syntax/literals.ts';
import { COMMON_OPERATORS } from '../../syntax/operators.ts';
import { descendants, isLastIn, namedChildren } from '../../syntax/tree.ts';
import { FUNCTIONS, isInert } from './inert-statements.ts';
import { withNeededImports } from './needed-imports.ts';
import { functionName } from './outline.ts';
import { goGrammar } from './parse.ts';
import { withVariablesUsed } from './unused-variables.ts';

const ERROR = /^(err\w*|\w+Err|(\w+\.)?Err[A-Z]\w*)$|^(errors\.\w+|fmt\.Errorf)\(/;
const DECLARATIONS = /^((Var|Const|Type)(Decl|Spec)|MethodElem)$/;

export const mutationRules: MutationRules = {
  parse: goGrammar.parse,
  strings: goGrammar.strings,
  comments: goGrammar.comments,
  blocks: ['Block', 'SwitchBlock', 'SelectBlock', 'StructBody', 'InterfaceBody', 'SpecList'],
  labels: ['Case'],
  declaredName: functionName,
  jumps: ['ReturnStatement', 'GotoStatement'],
  annotations: [],
  names: ['VariableName', 'DefName', 'FieldName', 'TypeName'],
  isDefinition: ({ name, parent }) => name === 'DefName' || (name === 'FieldName' && parent?.name !== 'SelectorExpr'),
  isInert,
  isRequired,
  imports: () => [],
  mended: (mutant, fix) => withVariablesUsed(withNeededImports(mutant, fix)),
  wrappedValue: (node) => (node.name === 'ParenthesizedExpr' ? namedChildren(node)[0] : undefined),
  plainString(node, text) {
    const code = text(node);
    return code.startsWith('`') ? JSON.stringify(code.slice(1, -1)) : code;
  },
  emptyStatement: '',
  operations: ['BinaryExp', 'Assignment'],
  operators: { ...COMMON_OPERATORS, '&&': ['||'], '||': ['&&'], '%': ['*'] },
  replacements: {
    constant(node, text) {
      if (node.name === 'Number') return otherNumbers(text(node));
      if (node.name === 'String') return node.parent?.name === 'FieldDecl' ? [] : otherStrings(text(node));
      if (node.name !== 'VariableName' || !/^(true|false)$/.test(text(node))) return [];
      return [text(node) === 'true' ? 'false' : 'true'];
    },
    condition(node, text) {
      const { parent, nextSibling } = node;
      if (!parent || nextSibling?.name !== 'Block' || !node.type.is('Expr')) return [];
      if (parent.name === 'IfStatement') return [`!(${text(node)})`, 'true'];
      return parent.name === 'ForStatement' && !text(parent).startsWith('for range') ? [`!(${text(node)})`] : [];
    },
    // Only an error is known to have a type that `nil` fits.
    return: (node, text) =>
      node.parent?.name === 'ReturnStatement' && !node.nextSibling && ERROR.test(text(node)) ? ['nil'] : [],
  },
};

function isRequired(node: SyntaxNode, text: TextOf): boolean {
  const { name, parent } = node;
  // Strings can only be added.
  if (name === 'ArithOp' || name === 'UpdateOp') return parent !== null && isText(parent, text);
  if (name === 'FunctionDecl') return functionName(node, text) !== 'init';
  if (name === 'FieldDecl') return node.getChild('FieldName') !== null;
  // A method that nothing calls by name may still be found through an interface, as `Unwrap` is.
  if (name === 'MethodDecl') return text(parent).includes(`.${text(node.getChild('FieldName'))}(`);
  return DECLARATIONS.test(name) || (name === 'ReturnStatement' && isLastIn(node, ...FUNCTIONS));
}

/** Whether a sum, or the sum that it is part of, has a string among its terms. */
function isText(sum: SyntaxNode, text: TextOf): boolean {
  if (sum.parent?.name === 'BinaryExp' && text(sum.parent.getChild('ArithOp')) === '+') return isText(sum.parent, text);
  const isTerm = ({ parent }: SyntaxNode): boolean => ['BinaryExp', 'Assignment'].includes(parent?.name ?? '');
  return descendants(sum, 'String').some(isTerm) || /\b(Sprintf?|string|String)\([^()]*\)$/.test(text(sum));
}
