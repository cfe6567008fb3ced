// Finds the other versions of a project that the sandbox would show. A later one holds the fix. They lie not only among
// an interpreter's packages, but in any program that brings its own, as a cloud's command-line tools do.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { isWithin } from '../../../dataset/text/paths.ts';
import { SYSTEM_PATHS } from '../../sandbox/bubblewrap.ts';
import type { Interpreter } from './interpreters.ts';
import { normalizedPackageName } from './package-name.ts';
import { readableFor } from './script.ts';

const ENDINGS = ['py', 'pyc', 'cpython-*.so', 'abi3.so', 'whl', 'egg', 'dist-info', 'egg-info'];
/** The folders in which a package keeps its copies of others. */
const VENDOR_FOLDER = /\/_?(vendor(ed)?|extern(als?)?|packages|third_?party|bundled?)$/;
const STANDARD_LIBRARY = /\/(python|pypy)[\d.]+t?(\/lib-dynload)?$/;

export interface OwnNames {
  /** The project's packages and modules, as paths from an import root without `.py`. */
  packages: string[];
  /** The name under which the project is published. */
  distribution?: string;
}

/** The environments of many records share the system's folders and an interpreter's, which take seconds to search. */
const filesUnder = memoized(findPythonFiles, String);

/** Returns the paths to `hide`. `metadata` has those of them that describe a release among the interpreter's packages. */
export async function installedCopies(
  interpreter: Interpreter,
  own: OwnNames,
): Promise<{ hide: string[]; metadata: string[] }> {
  const folders = realPaths([...SYSTEM_PATHS, ...readableFor(interpreter)]).filter((path) =>
    statSync(path).isDirectory(),
  );
  const outermost = folders.filter((path) => !folders.some((other) => other !== path && isWithin(path, other)));
  const files = (await Promise.all(outermost.map((folder) => filesUnder(folder)))).flat();
  const copies = files.flatMap((file) => copyWith(file, own.packages) ?? []);
  const names = [own.distribution ?? [], own.packages]
    .flat()
    .map((name) => normalizedPackageName(name.replaceAll('/', '-')));
  const releases = files.filter(
    (path) =>
      /(-info|\.egg)$/.test(path) &&
      names.includes(normalizedPackageName(basename(path).replace(/(-.*)?\.[\w-]+$/, ''))),
  );
  // The wheels that come with a Python have pip and setuptools, with their copies of many projects.
  const wheels = files.filter((path) => /\/(pip|setuptools)-[^/]*\.whl$/.test(path));
  const libraries = realPaths(interpreter.libraries);
  return {
    hide: distinct([...copies, ...releases, ...wheels]),
    metadata: distinct(releases.filter((path) => libraries.includes(dirname(path)))),
  };
}

/** If a file is one of these modules, or the `__init__` of one of these packages, returns the path that holds that copy. */
function copyWith(file: string, packages: string[]): string | undefined {
  const module = file.replace(/(\/__pycache__)?(\/[^/.]*)\.([^/]*\.)?(pyc?|so)$/, '$2');
  const stem = module.replace(/\/__init__$/, '');
  const name = module !== file && packages.find((each) => stem.endsWith(`/${each}`));
  if (!name) return undefined;
  const parent = stem.slice(0, -name.length - 1);
  // A part of another package, or of the standard library, only has the same name.
  const isNamesake =
    STANDARD_LIBRARY.test(parent) || (existsSync(join(parent, '__init__.py')) && !VENDOR_FOLDER.test(parent));
  if (isNamesake) return undefined;
  return stem === module ? file : stem;
}

/** Lists the modules, wheels and releases' metadata under a folder. A subfolder that cannot be read is passed over. */
async function findPythonFiles(folder: string): Promise<string[]> {
  const names = ENDINGS.flatMap((ending) => ['-o', '-name', `*.${ending}`]).slice(1);
  const found = await execa('find', [folder, '(', ...names, ')', '-print0'], { reject: false, maxBuffer: 2 ** 29 });
  // `find` exits 1 after such a subfolder. Any other failure may have left a copy unseen.
  if (found.exitCode !== 0 && found.exitCode !== 1) throw found;
  return found.stdout.split('\0');
}

function realPaths(paths: string[]): string[] {
  return distinct(paths.flatMap((path) => (existsSync(path) ? realpathSync(path) : [])));
}
