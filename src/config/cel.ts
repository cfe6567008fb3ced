import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { messageOf } from '../model/failure.ts';
import { rewrite, withNumbers } from './cel-numbers.ts';

/** Thrown when a CEL expression cannot be parsed, fails while it is evaluated, or gives the wrong type. */
export class ExpressionError extends Error {}

interface CelExpression {
  evaluate(variables: Record<string, unknown>): unknown;
  /** The variable paths that the expression reads. `byLicense["MIT"].share` gives `['byLicense', 'MIT', 'share']`. */
  reads: string[][];
}

const environment = withNumbers(
  new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false }),
);
const MACROS = ['all', 'exists', 'exists_one', 'filter', 'map'];

export function compileExpression(source: string): CelExpression {
  const { ast } = withExpressionError(
    () => environment.parse(source),
    /\b(and|or|not)\b/.test(source) ? '. CEL writes and, or and not as &&, || and !' : '',
  );
  const run = withExpressionError(() => environment.parse(rewrite(ast)));
  return { evaluate: (variables) => withExpressionError(() => run(variables)), reads: pathsIn(ast) };
}

/** Runs a call into the CEL library, and rethrows any error as a one-line `ExpressionError` that ends with `hint`. */
function withExpressionError<Result>(job: () => Result, hint = ''): Result {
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
    const [, container, [variable, ...body]] = node.args;
    return [...pathsIn(container), ...pathsIn(body).filter(([name]) => name !== variable?.args)];
  }
  const path = pathOf(node);
  return path ? [path] : pathsIn(node.args);
}

function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [container, key] = node.args;
  const start = pathOf(container);
  if (typeof key === 'string') return start && [...start, key];
  return start && key.op === 'value' ? [...start, String(key.args)] : undefined;
}
