import type { ASTNode } from '@marcbachmann/cel-js';

const MACROS = ['all', 'exists', 'exists_one', 'filter', 'map'];

/** Lists the variable paths that a parsed expression reads. */
export function pathsIn(part: unknown): string[][] {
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

/** Returns the variable path that a node names, or undefined if the node is anything else. */
export function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === 'id') return [node.args];
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [container, key] = node.args;
  const start = pathOf(container);
  if (typeof key === 'string') return start && [...start, key];
  return start && key.op === 'value' ? [...start, String(key.args)] : undefined;
}
