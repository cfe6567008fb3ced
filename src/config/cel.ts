import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { messageOf } from '../model/failure.ts';

/** A CEL expression that cannot be read, or that failed on its values. */
export class ExpressionFault extends Error {}

export interface Expression {
  evaluate(variables: Record<string, unknown>): unknown;
  /** The paths that it spells out, such as `byLicense["MIT"].share` as byLicense, MIT, share. */
  reads: string[][];
}

const ARITHMETIC = new Set(['+', '-', '*', '/', '%', '<', '<=', '>', '>=', '==', '!=']);

/** CEL keeps whole numbers apart from decimals and truncates their division. Here all numbers are one kind. */
const environment = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false })
  .registerFunction('_number(dyn): dyn', (value: unknown) => (typeof value === 'bigint' ? Number(value) : value))
  .registerFunction('_key(dyn, dyn): dyn', (holder: unknown, key: unknown) => {
    if (typeof key !== 'number' && typeof key !== 'bigint') return key;
    return Array.isArray(holder) ? BigInt(key) : String(key);
  })
  .registerOperator('double % double', (a: number, b: number) => a % b);

export function compileExpression(source: string): Expression {
  const { ast } = attempt(() => environment.parse(source));
  const run = attempt(() => environment.parse(print(ast)));
  return { evaluate: (variables) => attempt(() => run(variables)), reads: pathsIn(ast) };
}

function attempt<Result>(job: () => Result): Result {
  try {
    return job();
  } catch (error) {
    throw new ExpressionFault(
      messageOf(error)
        .split('\n')[0]
        ?.replace(/dyn<(\w+)>/g, '$1'),
    );
  }
}

/** The same expression, with each operand passed through `_number`. */
function print(node: ASTNode): string {
  const all = (nodes: ASTNode[]): string => nodes.map(print).join(', ');
  switch (node.op) {
    case 'value':
      return typeof node.args === 'string'
        ? node.input.slice(node.start, node.end)
        : `(${node.input.slice(node.start, node.end)})`;
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${print(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${print(node.args[0])}[${typeof node.args[1].args === 'string' ? print(node.args[1]) : `_key(${all(node.args)})`}]`;
    case 'call':
      return `${node.args[0]}(${all(node.args[1])})`;
    case 'rcall':
      return `${print(node.args[1])}.${node.args[0]}(${all(node.args[2])})`;
    case 'list':
      return `[${all(node.args)}]`;
    case 'map':
      return `{${node.args.map(([key, value]) => `${print(key)}: ${print(value)}`).join(', ')}}`;
    case '?:':
      return `(${print(node.args[0])} ? ${print(node.args[1])} : ${print(node.args[2])})`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${print(node.args)})`;
    default:
      return `(${node.args.map((side) => (ARITHMETIC.has(node.op) ? `_number(${print(side)})` : print(side))).join(` ${node.op} `)})`;
  }
}

function pathsIn(part: unknown): string[][] {
  if (Array.isArray(part)) return part.flatMap(pathsIn);
  if (typeof part !== 'object' || part === null || !('op' in part)) return [];
  const node = part as ASTNode;
  const path = pathOf(node);
  return path ? [path] : pathsIn(node.args);
}

function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [holder, key] = node.args;
  const start = pathOf(holder);
  if (typeof key === 'string') return start && [...start, key];
  return start && key.op === 'value' ? [...start, String(key.args)] : undefined;
}
