import { isFields } from '../../../dataset/records/record.ts';

/** Most expressions read a few labels. One that reads more different values than this is evaluated again for them. */
const MAX_ENTRIES = 10_000;
const MAX_TEXT_LENGTH = 100;

type Tree<Result> = Map<unknown, Tree<Result>> & { result?: Result };

/**
 * Makes an expression reuse its result for records that agree in all that it reads, since CEL takes far longer than a
 * look-up. `reads` are the paths that the expression reads among its variables.
 */
export function withResultCache<Result>(
  reads: string[][],
  evaluate: (variables: Record<string, unknown>) => Result,
): (variables: Record<string, unknown>) => Result {
  const root: Tree<Result> = new Map();
  let entries = 0;
  return (variables) => {
    let node = root;
    for (const path of reads) {
      const key = keyAt(variables, path);
      let next = node.get(key);
      if (!next) {
        if (key === NO_KEY || entries === MAX_ENTRIES) return evaluate(variables);
        next = new Map();
        // A slice of a record's text would keep all of that text in memory.
        node.set(structuredClone(key), next);
        entries++;
      }
      node = next;
    }
    node.result ??= structuredClone(evaluate(variables));
    return node.result;
  };
}

const NO_KEY = Symbol();

/** Follows a path to a short, plain value, or to undefined if only its last field is absent. Gives `NO_KEY` otherwise. */
function keyAt(variables: Record<string, unknown>, path: string[]): unknown {
  let value: unknown = variables;
  for (const name of path) {
    if (!isFields(value)) return NO_KEY;
    value = Object.hasOwn(value, name) ? value[name] : undefined;
  }
  // A Map does not tell 0 from -0.
  const isPlain = (typeof value !== 'object' || value === null) && !Object.is(value, -0);
  return isPlain && (typeof value !== 'string' || value.length <= MAX_TEXT_LENGTH) ? value : NO_KEY;
}
