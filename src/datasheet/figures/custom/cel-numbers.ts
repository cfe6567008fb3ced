import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import type { DateSettings } from '../../../dataset/corpus/dates.ts';
import { LIST_ROLES } from '../../../dataset/corpus/list-roles.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { asNumber } from '../../../dataset/text/numbers.ts';
import { rewriteDates } from './cel-dates.ts';
import { pathOf } from './cel-paths.ts';

const TEXT_METHODS = ['contains', 'startsWith', 'endsWith', 'matches', 'split'];

/**
 * Registers the helper functions that `rewriter` inserts. CEL keeps whole numbers apart from decimals,
 * truncates their division, and never reads a string as a number. But users expect one kind of number, and a CSV cell
 * is a string, so each operand is passed through one of these helpers.
 */
export function withNumbers(environment: Environment): Environment {
  const widened = (value: unknown): unknown => (typeof value === 'bigint' ? Number(value) : value);
  return environment
    .registerFunction('_widen(dyn): dyn', widened)
    .registerFunction('_number(dyn): dyn', (value: unknown) => {
      if (isFields(value) && (value instanceof Map || value.constructor === Object))
        throw new Error('A group of values is not a number. Name one, as in `.records`');
      return asNumber(value) ?? value;
    })
    .registerFunction('_flag(dyn): dyn', (value: unknown) => asFlag(value) ?? value)
    .registerFunction('_key(dyn, dyn): dyn', (container: unknown, key: unknown) => {
      if (typeof widened(key) !== 'number') return key;
      return Array.isArray(container) ? BigInt(key as number) : String(key);
    })
    .registerFunction('_lines(dyn): dyn', (value: unknown) => (Array.isArray(value) ? value.join('\n') : value))
    .registerFunction('_map(dyn): dyn', (pairs: [unknown, unknown][]) => new Map(pairs))
    .registerOperator('double % double', (a: number, b: number) => a % b);
}

/** Reads a boolean, or the text "true" or "false" in any letter case, as in a CSV cell. Returns undefined otherwise. */
export function asFlag(value: unknown): boolean | undefined {
  const word = typeof value === 'string' || typeof value === 'boolean' ? String(value).toLowerCase() : '';
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}

/** Makes the function that turns a parsed expression back into CEL source, with its operands wrapped in helpers. */
export function rewriter(dates: DateSettings): (node: ASTNode) => string {
  const rewrite = (node: ASTNode): string => rewriteDates(node, rewrite, dates) ?? rewriteNode(node, rewrite);
  return rewrite;
}

function rewriteNode(node: ASTNode, rewrite: (node: ASTNode) => string): string {
  const rewriteList = (nodes: ASTNode[]): string => nodes.map(rewrite).join(', ');
  const flag = (part: ASTNode): string => `_flag(${rewrite(part)})`;
  switch (node.op) {
    case 'value':
      return `(${node.input.slice(node.start, node.end)})`;
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${rewrite(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${rewrite(node.args[0])}[${isText(node.args[1]) ? rewrite(node.args[1]) : `_key(${rewriteList(node.args)})`}]`;
    case 'call':
      return `${node.args[0]}(${rewriteList(node.args[1])})`;
    case 'rcall': {
      const [method, receiver, args] = node.args;
      const isLines = TEXT_METHODS.includes(method) && isListRole(receiver);
      return `${isLines ? `_lines(${rewrite(receiver)})` : rewrite(receiver)}.${method}(${rewriteList(args)})`;
    }
    case 'list':
      return `[${rewriteList(node.args)}]`;
    case 'map':
      // The library drops these keys from a map that is written out.
      if (node.args.some(([key]) => ['__proto__', 'constructor', 'prototype'].includes(key.args as string)))
        return `_map([${node.args.map((pair) => `[${rewriteList(pair)}]`).join(', ')}])`;
      return `{${node.args.map(([key, value]) => `${rewrite(key)}: ${rewrite(value)}`).join(', ')}}`;
    case '?:':
      return `(${flag(node.args[0])} ? ${rewrite(node.args[1])} : ${rewrite(node.args[2])})`;
    case '!_':
      return `(!${flag(node.args)})`;
    case '-_':
      return `(-_number(${rewrite(node.args)}))`;
    case '&&':
    case '||':
      return `(${node.args.map(flag).join(` ${node.op} `)})`;
    default: {
      if (node.op !== 'in' && node.args.some((side) => side.op === 'value' && typeof side.args === 'boolean'))
        return `(${node.args.map(flag).join(` ${node.op} `)})`;
      const convert = hasNumericOperands(node.op, node.args) ? '_number' : '_widen';
      return `(${node.args.map((side) => `${convert}(${rewrite(side)})`).join(` ${node.op} `)})`;
    }
  }
}

/**
 * Decides whether a binary operator reads its operands as numbers. `==` and `!=` compare text, unless one side is
 * plainly a number. Arithmetic and ordering use numbers, unless one side is plainly text.
 */
function hasNumericOperands(operator: string, operands: [ASTNode, ASTNode]): boolean {
  if (operator === 'in') return operands[1].op === 'list' && isNumber(operands[1]);
  if (operator === '==' || operator === '!=') return operands.some(isNumber);
  return !operands.some(isText);
}

function isListRole(node: ASTNode): boolean {
  return LIST_ROLES.some((role) => pathOf(node)?.join('.') === `role.${role}`);
}

function isText(node: ASTNode): boolean {
  if (node.op === '+') return node.args.some(isText);
  return node.op === 'call' ? node.args[0] === 'string' : node.op === 'value' && typeof node.args === 'string';
}

function isNumber(node: ASTNode): boolean {
  if (node.op === 'list' || node.op === '+') return node.args.some(isNumber) && !isText(node);
  if (node.op === 'call' || node.op === 'rcall') return ['size', 'int', 'double'].includes(node.args[0]);
  return node.op === 'value'
    ? ['number', 'bigint'].includes(typeof node.args)
    : ['-', '*', '/', '%', '-_'].includes(node.op);
}
