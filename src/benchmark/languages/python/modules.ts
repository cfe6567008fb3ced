import { posix } from 'node:path';
import { distinct } from '../../../dataset/text/order.ts';

/** Where a Python file is imported from, and as what. */
export interface ModuleLocation {
  /** The folder that must be on the import path. */
  root: string;
  /** The dotted name. */
  name: string;
}

/** Folders that by custom hold a project's packages. */
const USUAL_ROOTS = ['src', 'lib'];

/** Locates a `.py` file among a tree's files: its root is the folder above its outermost package. */
export function locateModule(path: string, files: ReadonlySet<string>): ModuleLocation {
  const parts = path.replace(/\.py$/, '').split('/');
  const isPackage = (depth: number): boolean => files.has(posix.join(...parts.slice(0, depth + 1), '__init__.py'));
  const outermost = parts.findIndex((_, depth) => isPackage(depth));
  // A package under `src/` may have no `__init__.py`, and neither may one at the top of the tree.
  const isUnderUsualRoot = parts.length > 1 && USUAL_ROOTS.includes(parts[0] ?? '') && outermost !== 0;
  const depth = isUnderUsualRoot && (outermost === -1 || outermost <= 2) ? 1 : Math.max(outermost, 0);
  return {
    root: parts.slice(0, depth).join('/') || '.',
    name: parts
      .slice(depth)
      .join('.')
      .replace(/\.__init__$/, ''),
  };
}

/** Returns the folders to put on the import path so that the given files can be imported. */
export function importRoots(modules: ModuleLocation[]): string[] {
  return distinct(['.', 'src', ...modules.map(({ root }) => root)]);
}
