// Describes how any command is run in a Python environment. `runner/python/run_command.py` does the rest.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { distinct } from '../../../dataset/text/order.ts';
import { shellWord } from '../../../dataset/text/phrases.ts';
import { listFiles } from '../../../dataset/upstream/folder-changes.ts';
import type { Reference, Workspace } from '../../run/environment.ts';
import { installedCopies } from './installed-copies.ts';
import { minorVersion } from './interpreters.ts';
import { readManifests } from './manifests/read.ts';
import { importRoots, locateModule } from './modules.ts';
import type { PytestSetup } from './pytest-setup.ts';
import { readableFor } from './script.ts';
import { pythonScript } from './tools.ts';

const DRAFT_ENDING = '.run-draft';
const CACHES = ['__pycache__/', '*.pyc', '*.egg-info/', '.pytest_cache/', '.cache/', '.hypothesis/', '.coverage'];

export async function pythonWorkspace(reference: Reference, setup: PytestSetup, tree: string): Promise<Workspace> {
  const { interpreter } = setup;
  // The reference's build may hold the fix, in its extensions or in the changelog of its metadata.
  const built = await setup.build?.(tree, { isExact: true });
  const build = built && 'problem' in built ? undefined : built;
  const [site, bin, generated] = ['site', 'bin', 'generated'].map((part) => build && join(build.folder, 'parts', part));

  const files = new Set([...reference.files, ...reference.changed]);
  const modules = reference.changed.filter((path) => path.endsWith('.py')).map((path) => locateModule(path, files));
  const read = async (path: string): Promise<string | undefined> =>
    (await reference.history.file(tree, path))?.toString();
  const { hide, metadata } = await installedCopies(interpreter, {
    packages: distinct([...reference.changed, ...(build?.modules ?? [])].map((path) => packageOf(path, files))),
    distribution: build?.name ?? (await readManifests(await reference.history.files(tree), read)).name,
  });
  const job = {
    roots: build ? [...distinct([...build.roots, '.']), site] : importRoots(modules),
    path: [dirname(interpreter.executable), bin ?? []].flat(),
    libraries: interpreter.libraries,
    generated,
    draftEnding: DRAFT_ENDING,
    files: { ...commands(setup), ...Object.fromEntries(metadata.flatMap(withoutDescription)) },
  };
  const generatedFiles = generated && existsSync(generated) ? listFiles(generated) : [];
  return {
    launcher: [interpreter.executable, pythonScript('run_command.py'), JSON.stringify(job)],
    readable: [dirname(pythonScript('run_command.py')), ...readableFor(interpreter), ...(build ? [build.folder] : [])],
    hidden: hide,
    env: { PYTHONUNBUFFERED: '1', ...(!setup.loadsPlugins && { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' }) },
    leftovers: [
      ...CACHES,
      `*${DRAFT_ENDING}`,
      ...generatedFiles.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`),
    ],
    examples: ['pytest path/to/test_file.py', "python -c 'import sys; print(sys.version)'"],
    lack: built && 'problem' in built ? `without its fix, ${built.problem}` : undefined,
  };
}

/** The outermost package that holds a file, or else its own module, as a path from its import root. */
function packageOf(path: string, files: ReadonlySet<string>): string {
  const { root, name } = locateModule(path, files);
  const parts = name.split('.');
  // A namespace package, which has no `__init__.py`, is shared with other projects.
  const depth = parts.findIndex((_, last) => files.has(posix.join(root, ...parts.slice(0, last + 1), '__init__.py')));
  return (depth === -1 ? parts : parts.slice(0, depth + 1)).join('/');
}

/** The scripts that stand in for `python` and `pytest`, so that each way to start pytest has the options that grading has. */
function commands({ interpreter, keepsWarningFilters, ignoresConftest }: PytestSetup): Record<string, string> {
  const python = shellWord(interpreter.executable);
  const options = [!keepsWarningFilters && '--override-ini=filterwarnings=', ignoresConftest && '--noconftest'];
  const pytest = `exec ${[python, shellWord(pythonScript('run_pytest.py')), ...options.filter(Boolean)].join(' ')} "$@"`;
  const anyCommand = `if [ "$1 $2" = '-m pytest' ]; then shift 2; ${pytest}; fi; exec ${python} "$@"`;
  const pythons = ['python', `python${interpreter.version[0]}`, `python${minorVersion(interpreter)}`];
  return Object.fromEntries([
    ...pythons.map((name) => [`bin/${name}`, `#!/bin/sh\n${anyCommand}\n`]),
    ...['pytest', 'py.test'].map((name) => [`bin/${name}`, `#!/bin/sh\n${pytest}\n`]),
  ]);
}

/** The files that stand in for a hidden release's metadata, since a project may ask for its own version or entry points. */
function withoutDescription(folder: string): [path: string, text: string][] {
  const [, name, version] = /^([^-]+)-([^-]+).*\.(?:dist|egg)-info$/.exec(basename(folder)) ?? [];
  if (!name) return [];
  const [standIn, entryPoints] = [`site/${name}-${version}.dist-info`, join(folder, 'entry_points.txt')];
  return [
    [`${standIn}/METADATA`, `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`],
    [`${standIn}/entry_points.txt`, existsSync(entryPoints) ? readFileSync(entryPoints, 'utf8') : ''],
  ];
}
