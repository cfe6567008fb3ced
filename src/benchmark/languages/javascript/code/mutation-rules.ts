import type { SyntaxNode } from '@lezer/common';
import type { MutationRules, TextOf } from '../../../run/mutation-rules.ts';
import { otherNumbers, otherStrings } from '../../syntax/literals.ts';
import { COMMON_OPERATORS } from '../../syntax/operators.ts';
import { descendants, namedChildren } from '../../syntax/tree.ts';
import { bindingOf, CLASSES, FUNCTIONS, wrappedValue } from './bindings.ts';
import { importedNames } from './imports.ts';
import { isInert } from './inert-statements.ts';
import { javascriptGrammar } from './parse.ts';

const TYPES = ['TypeAnnotation', 'TypePredicate', 'TypeParamList', 'TypeArgList', 'TypeName', 'ParameterizedType'];
/** `const` and `let` differ only in what is refused. */
const MODIFIERS = ['Optional', 'Privacy', 'readonly', 'override', 'abstract', 'implements', 'const', 'let'];

export const mutationRules: MutationRules = {
  parse: javascriptGrammar.parse,
  strings: javascriptGrammar.strings,
  comments: javascriptGrammar.comments,
  blocks: ['Block', 'ClassBody', 'SwitchBody'],
  labels: ['CaseLabel', 'DefaultLabel'],
  declaredName(statement, text) {
    const binding = bindingOf(statement, text);
    return binding && [...FUNCTIONS, ...CLASSES].includes(binding.value.name) ? binding.name || 'default' : undefined;
  },
  jumps: ['ReturnStatement', 'ThrowStatement', 'ContinueStatement', 'BreakStatement'],
  annotations: [...TYPES, ...MODIFIERS],
  names: ['VariableName', 'VariableDefinition', 'PropertyDefinition', 'PropertyName', 'JSXIdentifier'],
  isDefinition: ({ name, parent }) => name === 'VariableDefinition' || parent?.parent?.name === 'ClassBody',
  isInert,
  isRequired,
  imports: importedNames,
  wrappedValue: (node, text) => onlyParameter(node) ?? wrappedValue(node, text),
  plainString: (node, text) =>
    `"${text(node)
      .slice(1, -1)
      .replace(/\\(["'`])/g, '$1')}"`,
  emptyStatement: '',
  operations: ['BinaryExpression', 'AssignmentExpression'],
  operators: { ...COMMON_OPERATORS, '===': ['!=='], '!==': ['==='], '&&': ['||'], '||': ['&&'], '%': ['*'] },
  replacements: {
    constant(node, text) {
      if (node.name === 'BooleanLiteral') return [text(node) === 'true' ? 'false' : 'true'];
      if (node.name === 'Number') return otherNumbers(text(node));
      return node.name === 'String' && !isModulePath(node, text) ? otherStrings(text(node)) : [];
    },
    condition(node, text) {
      const { parent, from } = node;
      if (!/^[A-Z]|^this$/.test(node.name) || node.name === 'BooleanLiteral') return [];
      const isTernary = parent?.name === 'ConditionalExpression' && parent.from === from;
      const keyword = parent?.name === 'ParenthesizedExpression' ? parent.prevSibling?.name : undefined;
      if (isTernary || keyword === 'if') return [`!(${text(node)})`, 'true'];
      // `while (true)` would mostly only spend its time limit.
      return keyword === 'while' ? [`!(${text(node)})`] : [];
    },
    return(node, text) {
      const isValue = node.prevSibling?.name === 'return' && node.name !== ';';
      // A returned function is code with mutants of its own.
      if (!isValue || descendants(node, 'Block').length > 0) return [];
      // `undefined` is as false as `null` and as `false`, which has its own mutant.
      return /^(undefined|null|false)$/.test(text(node)) ? [] : ['undefined'];
    },
  },
};

/** Without a declaration, the code that uses its name would only throw, and TypeScript would not compile it. */
function isRequired(node: SyntaxNode, text: TextOf): boolean {
  if (node.name === 'ImportDeclaration') return true;
  const declaration = node.name === 'ExportDeclaration' ? node.lastChild : node;
  if (!declaration || !node.parent || !/^(Variable|Function|Class)Declaration$/.test(declaration.name)) return false;
  const name = text(descendants(declaration, 'VariableDefinition')[0]);
  const isOutside = ({ from }: SyntaxNode): boolean => from < node.from || from >= node.to;
  return descendants(node.parent, 'VariableName', 'JSXIdentifier').some((use) => isOutside(use) && text(use) === name);
}

/** Giving `x => …` a type also gives it parentheses. */
function onlyParameter(node: SyntaxNode): SyntaxNode | undefined {
  const children = node.name === 'ParamList' ? namedChildren(node) : [];
  const [only, other] = children.filter(({ name }) => name !== 'TypeAnnotation' && name !== 'Optional');
  return other ? undefined : only;
}

function isModulePath({ parent, prevSibling }: SyntaxNode, text: TextOf): boolean {
  const opener = prevSibling?.name === '(' ? (prevSibling.prevSibling ?? parent?.prevSibling) : prevSibling;
  return ['from', 'import', 'require'].includes(text(opener));
}
