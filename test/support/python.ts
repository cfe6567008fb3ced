import { execaSync } from 'execa';
import { inject } from 'vitest';
import { Folder, NO_TEXTS } from './folder.ts';
import { installsNothing } from './installs-nothing.ts';

export const { hasSandbox } = inject('machine');
export const canRunTests = hasSandbox && inject('machine').hasPytest;

const MAKE_VENV = `
import importlib.util, os, shutil, sys, venv
venv.create(sys.argv[1], symlinks=True)
site = os.path.join(sys.argv[1], "lib", "python%d.%d" % sys.version_info[:2], "site-packages")
for name in "pytest _pytest py pluggy iniconfig packaging pygments attr tomli exceptiongroup typing_extensions".split():
    spec = importlib.util.find_spec(name)
    if spec and spec.submodule_search_locations:
        shutil.copytree(os.path.dirname(spec.origin), os.path.join(site, name))
    elif spec:
        shutil.copy2(spec.origin, site)
print(site)`;

/** Makes a Python that has pytest and no plugin, whatever this machine has. More packages can be written to `site`. */
export function plainPython() {
  const venv = new Folder();
  const site = new Folder({}, execaSync('python3', ['-c', MAKE_VENV, venv.root]).stdout);
  return { command: venv.path('bin/python'), site };
}

/** A dataset of these records, in which a command can install nothing. */
export function datasetOf(records) {
  const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': NO_TEXTS });
  folder.env = { PATH: process.env.PATH, HOME: process.env.HOME, ...installsNothing() };
  return folder;
}

/** The files of a package whose function `f` returns this value. */
export const returning = (value) => ({ 'lib/pkg/__init__.py': '', 'lib/pkg/m.py': `def f():\n    return ${value}\n` });

/** The text of a test file that imports `f`, with one test for each body. */
export const testFile = (bodies, head = '') =>
  `import os, socket, time, pytest\nfrom pkg.m import f\n${head}\n${Object.entries(bodies)
    .map(([name, body]) => `def test_${name}():\n    ${body}\n`)
    .join('')}`;

export const FLIPS = 'assert f() == 1';

/** Makes a project whose second commit fixes `f` and adds these files. Returns a record that cites that commit. */
export function fixRecord(upstream, id, tests, added, before = {}) {
  // `project` would otherwise change code.py in each commit.
  const parent = { 'code.py': '', ...returning(0), ...before };
  const [, fix] = upstream.project(`a/${id}`, parent, { ...parent, ...returning(1), ...added });
  return { ...fix, id, fail_to_pass: tests };
}

/** Each result of `verify --json` as one line, by its id. */
export const verdictsOf = ({ results }) =>
  Object.fromEntries(results.map(({ id, verdict, reason }) => [id, `${verdict} ${reason}`]));
