import { Environment } from '@marcbachmann/cel-js';
import type { DateSettings } from '../../../dataset/corpus/dates.ts';
import { messageOf } from '../../../dataset/text/failure.ts';
import { DATE_SETTINGS, withDates } from './cel-dates.ts';
import { rewriter, withNumbers } from './cel-numbers.ts';
import { pathsIn } from './cel-paths.ts';

/** Thrown when a CEL expression cannot be parsed, fails while it is evaluated, or gives the wrong type. */
export class ExpressionError extends Error {
  /** What to do about it, if the code that throws knows better than the code that reports. */
  readonly remedy?: string;

  constructor(message: string, remedy?: string) {
    super(message);
    this.remedy = remedy;
  }
}

interface CelExpression {
  evaluate(variables: Record<string, unknown>): unknown;
  /** The variable paths that the expression reads. `byLicense["MIT"].share` gives `['byLicense', 'MIT', 'share']`. */
  reads: string[][];
}

const environment = withDates(
  withNumbers(new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false })),
);

export function compileExpression(source: string, dates: DateSettings = {}): CelExpression {
  const { ast } = withExpressionError(
    () => environment.parse(source),
    /\b(and|or|not)\b/.test(source) ? '. CEL writes and, or and not as &&, || and !' : '',
  );
  const run = withExpressionError(() => environment.parse(rewriter(dates)(ast)));
  const reads = pathsIn(ast);
  const names = [...new Set(reads.map(([name = '']) => name))];
  return {
    reads,
    evaluate(variables) {
      const context = new Map<string, unknown>().set(DATE_SETTINGS, dates);
      for (const name of names) if (Object.hasOwn(variables, name)) context.set(name, asCelValue(variables[name]));
      return withExpressionError(() => run(context));
    },
  };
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

/**
 * Returns a value in a form that the CEL library accepts. The library finds an object's type from its `constructor`, so
 * an object with a field of that name becomes a Map. A value that holds no such object is returned as it is.
 */
function asCelValue(value: unknown): unknown {
  if (!hasConstructorField(value)) return value;
  if (Array.isArray(value)) return value.map(asCelValue);
  return new Map(Object.entries(value as object).map(([key, item]) => [key, asCelValue(item)]));
}

function hasConstructorField(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  for (const name in value) if (name === 'constructor' || hasConstructorField((value as never)[name])) return true;
  return false;
}
