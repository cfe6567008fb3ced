import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { asNumber, isFields } from '../model/record.ts';

/**
 * CEL keeps whole numbers apart from decimals, truncates their division, and never reads a string as
 * a number. People expect one kind of number, and a CSV cell is a string. So an expression is printed
 * again with its operands passed through these functions.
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
    .registerFunction('_key(dyn, dyn): dyn', (holder: unknown, key: unknown) => {
      if (typeof widened(key) !== 'number') return key;
      return Array.isArray(holder) ? BigInt(key as number) : String(key);
    })
    .registerOperator('double % double', (a: number, b: number) => a % b);
}

/** A CSV cell that says "true" is true. */
export function asFlag(value: unknown): boolean | undefined {
  const word = typeof value === 'string' || typeof value === 'boolean' ? String(value).toLowerCase() : '';
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}

export function print(node: ASTNode): string {
  const all = (nodes: ASTNode[]): string => nodes.map(print).join(', ');
  const flag = (part: ASTNode): string => `_flag(${print(part)})`;
  switch (node.op) {
    case 'value':
      return `(${node.input.slice(node.start, node.end)})`;
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${print(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${print(node.args[0])}[${isText(node.args[1]) ? print(node.args[1]) : `_key(${all(node.args)})`}]`;
    case 'call':
      return `${node.args[0]}(${all(node.args[1])})`;
    case 'rcall':
      return `${print(node.args[1])}.${node.args[0]}(${all(node.args[2])})`;
    case 'list':
      return `[${all(node.args)}]`;
    case 'map':
      return `{${node.args.map(([key, value]) => `${print(key)}: ${print(value)}`).join(', ')}}`;
    case '?:':
      return `(${flag(node.args[0])} ? ${print(node.args[1])} : ${print(node.args[2])})`;
    case '!_':
      return `(!${flag(node.args)})`;
    case '-_':
      return `(-_number(${print(node.args)}))`;
    case '&&':
    case '||':
      return `(${node.args.map(flag).join(` ${node.op} `)})`;
    default: {
      if (node.op !== 'in' && node.args.some((side) => side.op === 'value' && typeof side.args === 'boolean'))
        return `(${node.args.map(flag).join(` ${node.op} `)})`;
      // Two cells are equal as texts, unless one side is plainly a number; they are added and ordered as numbers, unless one is plainly text.
      const isNumeric =
        node.op === 'in'
          ? node.args[1].op === 'list' && isNumber(node.args[1])
          : /^[=!]=$/.test(node.op)
            ? node.args.some(isNumber)
            : !node.args.some(isText);
      return `(${node.args.map((side) => `${isNumeric ? '_number' : '_widen'}(${print(side)})`).join(` ${node.op} `)})`;
    }
  }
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
