import { posix } from 'node:path';
import type { PathKind } from '../../../run/source-reader.ts';
import { testPaths } from '../test-paths.ts';

const COMPILED = /\.(pyx|pxd|pxi|c|cc|cpp|cxx|h|hpp|rs|f|f90)$/;
const BUILD_SCRIPT = /^((ez_|distribute_)?setup|noxfile|toxfile|fabfile|pavement|dodo|versioneer|hatch_build)\.py$/;
const SIDE_FOLDER = /^(\..+|docs?|doc[_-]?src|documentation|examples?|samples?|demos?|(asv_)?bench(marks?)?)$/i;

/** Given all of a tree's files, returns a function that says what a path holds. */
export function pathKinds(files: string[]): (path: string) => PathKind {
  const isTest = testPaths(files);
  const packages = new Set(files.filter((path) => posix.basename(path) === '__init__.py').map(posix.dirname));
  return (path) => {
    if (isTest(path)) return 'test';
    const parts = path.split('/');
    // Inside a package these are ordinary names: a library may well have a `docs` subpackage or a `setup` module.
    const isAside = parts.some(
      (part, depth) =>
        (depth === parts.length - 1 ? BUILD_SCRIPT : SIDE_FOLDER).test(part) &&
        !packages.has(parts.slice(0, depth).join('/')),
    );
    if (isAside) return 'other';
    if (path.endsWith('.py')) return 'source';
    return COMPILED.test(path) ? 'unread-source' : 'other';
  };
}
