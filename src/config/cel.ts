import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { messageOf } from '../model/failure.ts';
import { print, withNumbers } from './cel-numbers.ts';

/** A CEL expression that cannot be read, or that failed on its values. */
export class ExpressionError extends Error {}

export interface CelExpression {
  evaluate(variables: Record<string, unknown>): unknown;
  /** The paths that it spells out, such as `byLicense["MIT"].share` as byLicense, MIT, share. */
  reads: string[][];
}

const environment = withNumbers(
  new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false }),
);
const MACROS = ['all', 'exists', 'exists_one', 'filter', 'map'];

export function compileExpression(source: string): CelExpression {
  const { ast } = attempt(
    () => environment.parse(source),
    /\b(and|or|not)\b/.test(source) ? '. CEL writes and, or and not as &&, || and !' : '',
  );
  const run = attempt(() => environment.parse(print(ast)));
  return { evaluate: (variables) => attempt(() => run(variables)), reads: pathsIn(ast) };
}

function attempt<Result>(job: () => Result, hint = ''): Result {
  try {
    return job();
  } catch (error) {
    throw new ExpressionError(
      messageOf(error)
        .replace(/\n.*/s, '')
        .replace(/dyn<(\w+)>/g, '$1') + hint,
    );
  }
}

function pathsIn(part: unknown): string[][] {
  if (Array.isArray(part)) return part.flatMap(pathsIn);
  if (typeof part !== 'object' || part === null || !('op' in part)) return [];
  const node = part as ASTNode;
  if (node.op === 'rcall' && MACROS.includes(node.args[0])) {
    // A macro's first argument names its own variable, as in `byLicense.all(id, …)`.
    const [, holder, [variable, ...body]] = node.args;
    return [...pathsIn(holder), ...pathsIn(body).filter(([name]) => name !== variable?.args)];
  }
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
