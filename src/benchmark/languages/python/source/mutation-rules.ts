import type { SyntaxNode } from '@lezer/common';
import type { MutationRules, TextOf } from '../../../run/mutation-rules.ts';
import { otherNumbers, otherStrings } from '../../syntax/literals.ts';
import { COMMON_OPERATORS } from '../../syntax/operators.ts';
import { importedNames, isDefinition } from './bound-names.ts';
import { isInert } from './inert-statements.ts';
import { expressionsIn, parsePython } from './syntax.ts';

export const mutationRules: MutationRules = {
  parse: parsePython,
  blocks: ['Body', 'MatchBody'],
  labels: [],
  declaredName(statement, text) {
    const node = statement.name === 'DecoratedStatement' ? statement.lastChild : statement;
    return /^(Function|Class)Definition$/.test(node?.name ?? '') ? text(node?.getChild('VariableName')) : undefined;
  },
  jumps: ['ReturnStatement', 'RaiseStatement', 'ContinueStatement', 'BreakStatement'],
  strings: ['String', 'FormatString', 'ContinuedString'],
  comments: ['Comment'],
  annotations: ['TypeDef', 'TypeParamList'],
  names: ['VariableName'],
  isDefinition,
  isInert,
  imports: importedNames,
  wrappedValue(node, text) {
    if (node.name === 'ParenthesizedExpression') return expressionsIn(node)[0];
    const isCast = node.name === 'CallExpression' && /^(t\.|typing\.)?cast$/.test(text(node.firstChild));
    return isCast ? expressionsIn(node.lastChild)[1] : undefined;
  },
  plainString,
  emptyStatement: 'pass',
  operations: ['BinaryExpression', 'UpdateStatement'],
  // `%` is left as it is, since it mostly formats a message.
  operators: {
    ...COMMON_OPERATORS,
    is: ['is not'],
    'is not': ['is'],
    in: ['not in'],
    'not in': ['in'],
    and: ['or'],
    or: ['and'],
    '//': ['*'],
  },
  replacements: {
    constant(node, text) {
      const code = text(node);
      if (node.name === 'Boolean') return [code === 'True' ? 'False' : 'True'];
      if (node.name === 'Number') return otherNumbers(code);
      return node.name === 'String' ? otherStrings(code) : [];
    },
    condition(node, text) {
      const keyword = node.prevSibling?.name ?? '';
      if (!['if', 'elif', 'while'].includes(keyword) || node.name === 'Boolean') return [];
      // `while True` would mostly only spend its time limit.
      return [`not (${text(node)})`, ...(keyword === 'while' ? [] : ['True'])];
    },
    return(node, text) {
      if (node.name !== 'ReturnStatement' || expressionsIn(node).length === 0) return [];
      // `None` is as false as `False`, which has its own mutant.
      return /^return\s+(None|False)$/.test(text(node)) ? [] : ['return None'];
    },
  },
};

function plainString(node: SyntaxNode, text: TextOf): string {
  const pieces = node.name === 'ContinuedString' ? node.getChildren('Expression') : [node];
  const parts = pieces.map((piece) => /^(\w*)("""|'''|"|')(.*)\2$/s.exec(text(piece)) ?? []);
  const prefixes = new Set(parts.flatMap(([, prefix = '']) => [...prefix.toLowerCase().replace('u', '')]));
  return `${[...prefixes].sort().join('')}"${parts.map(([, , , body = '']) => body.replace(/\\(["'])/g, '$1')).join('')}"`;
}
