import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { releaseDay } from '../../src/benchmark/languages/python/manifests/python-versions.ts';
import { languageCache } from '../../src/dataset/storage/cache/folders.ts';
import { condaSettings } from '../support/conda-channel.ts';
import { Folder } from '../support/folder.ts';
import { datasetOf, plainPython, verdictsOf } from '../support/python.ts';
import { WheelIndex } from '../support/wheel-index.ts';

// These need uv, and a few wheels from PyPI, so `npm run test:environments` runs them and `npm test` does not.
// No Python is downloaded: a run names its own, uv's mirror refuses every request, and micromamba's channel is a folder.

const MINOR = execaSync('python3', ['-c', 'import sys; print("%d.%d" % sys.version_info[:2])']).stdout;
const dayAfterRelease = (days) =>
  new Date(Math.min(Date.parse(releaseDay(MINOR)) + days * 86_400_000, Date.now())).toISOString().slice(0, 10);
/** The day of the commits, by which packages support this Python. */
const DAY = dayAfterRelease(200);
const NEXT_DAY = new Date(Date.parse(DAY) + 86_400_000).toISOString().slice(0, 10);

const hasMicromamba = !execaSync('micromamba', ['--version'], { reject: false }).failed;
const mirror = new Folder();
const home = new Folder({ secret: 'x' });
let index: WheelIndex;
let withoutPytest: string;
let records: object[];
let first: { results: object[]; requests: string[] };
const beforeInstalling = [];

/** Python that lists in ALLOWED each thing that it could do, and that the sandbox must prevent. */
const probe = () => `
import os, socket, sys
ALLOWED = []
for name, attempt in {
    "network": lambda: socket.create_connection(("127.0.0.1", ${index.port}), 5),
    "home": lambda: open("${home.path('secret')}"),
    "variable": lambda: os.environ["SOME_TOKEN"],
    "write": lambda: open("${home.path('written')}", "w"),
    "environment": lambda: open(os.path.join(sys.prefix, "altered"), "w"),
}.items():
    try:
        attempt()
        ALLOWED.append(name)
    except (OSError, KeyError):
        pass
`;

const projectSetup = () => `${probe()}
open("src/pkg/_version.py", "w").write("VERSION = %r\\nALLOWED = %r" % (os.environ["SETUPTOOLS_SCM_PRETEND_VERSION"], ALLOWED))
from setuptools import setup
setup(name="pkg", version="1.0", packages=["pkg"], package_dir={"": "src"}, install_requires=["dep", "unbuilt"],
      extras_require={"test": ["eager", "not-on-the-index"]}, entry_points={"console_scripts": ["show = pkg:main"]})
`;

const tests = (value) => `
import subprocess, sys, dep, unbuilt, pkg
def test_script():
    assert subprocess.check_output(["show"]).strip() == b"${value}"
def test_surroundings():
    assert (dep.VERSION, pkg._version.VERSION[:5], pkg.VALUE) == (2, "1.4.1", ${value})
    assert [unbuilt.ALLOWED, pkg._version.ALLOWED, sys.modules["eager"].ALLOWED] == [[], [], []]
`;

/** Makes a project with a commit of DAY for each set of files, and tags the first. Returns a record of each later one. */
function project(repo, names, ...changes) {
  return projectOn(DAY, repo, names, ...changes);
}

function projectOn(day, repo, names, ...changes) {
  const folder = mirror.sub(`work/${repo}`);
  folder.env = { GIT_COMMITTER_DATE: `${day}T18:00:00Z` };
  const commits = changes.map((files) => folder.write(files).commit().git('rev-parse', 'HEAD'));
  folder.git('tag', 'v1.4.0', commits[0]);
  folder.git('clone', '-q', '--bare', '.', mirror.path(`${repo}.git`));
  return commits.slice(1).map((commit, at) => ({ id: `r${at}`, repo, license: 'MIT', commit, fail_to_pass: names }));
}

function datasetUsing(kind, chosen = records) {
  const folder = datasetOf(chosen);
  vi.stubEnv('SOME_TOKEN', 'x');
  Object.assign(folder.env, { UV_DEFAULT_INDEX: index.url(kind), HOME: home.root, SOME_TOKEN: 'x' });
  index.requests.length = 0;
  return folder;
}

const verify = (folder, ...flags) =>
  folder.json('verify', '--mirror', mirror.root, '--python', withoutPytest, ...flags);

/** The packages of each environment in the cache. */
function environments() {
  const folder = join(languageCache('python'), 'environments');
  const links = readdirSync(folder).filter((name) => !name.includes('.'));
  return links.map((name) => readdirSync(join(folder, name, `lib/python${MINOR}/site-packages`)));
}

beforeAll(async () => {
  index = await WheelIndex.start(MINOR);
  for (const [version, day] of [
    [1, '2016-01-01'],
    [2, DAY],
    [3, NEXT_DAY],
  ])
    index.addWheel('dep', `${version}.0`, day, { 'dep.py': `VERSION = ${version}\n` });
  index.addWheel('eager', '1.0', DAY, { 'eager.py': probe(), 'eager.pth': 'import eager\n' });
  const builds = 'from setuptools import setup\nsetup(name="unbuilt", version="1.0", py_modules=["unbuilt"])';
  index.addSource(
    'unbuilt',
    '1.0',
    DAY,
    `${probe()}\nopen("unbuilt.py", "w").write("ALLOWED = %r" % ALLOWED)\n${builds}`,
  );
  // Building this release needs the very package that it is a release of, and then fails.
  index.addSource('wheel', '99.0', DAY, `${probe()}\nraise RuntimeError("broken")`);

  const version = (value) => ({
    'src/pkg/__init__.py': `from . import _version\nVALUE = ${value}\ndef main():\n    print(VALUE)\n`,
    'tests/test_pkg.py': tests(value),
  });
  const names = ['tests/test_pkg.py::test_script', 'tests/test_pkg.py::test_surroundings'];
  records = project('a/built', names, { 'setup.py': projectSetup(), ...version(0) }, version(1), version(2));

  const venv = new Folder();
  execaSync('python3', ['-m', 'venv', '--without-pip', venv.root]);
  withoutPytest = venv.path('bin/python');
  for (const flag of ['--no-install', '--offline']) {
    const { results } = await verify(datasetUsing('dated'), flag);
    beforeInstalling.push([results[0].verdict, index.requests.length, existsSync(languageCache('python'))]);
  }
  first = { ...(await verify(datasetUsing('dated'))), requests: [...index.requests] };
}, 600_000);
afterAll(() => index?.close());

test('--no-install and --offline ask the index nothing, and install nothing', () => {
  expect(beforeInstalling).toEqual(Array(2).fill(['SKIP', 0, false]));
});

test('tests pass that need a generated _version.py, a console script, a test extra and a package with no wheel', () => {
  expect(Object.values(verdictsOf(first))).toEqual(Array(2).fill(expect.stringMatching(/^PASS/)));
});

test("packages are of the commit's day, and a later release is not even fetched", () => {
  expect(first.results[0]).toMatchObject({
    interpreter: expect.stringContaining(`Python ${MINOR}.`),
    packagesDate: DAY,
    packages: { dep: '2.0', unbuilt: '1.0', eager: '1.0', pytest: '8.3.5' },
    undated: [],
  });
  expect(first.requests.filter((path) => path.includes('/dep-'))).toEqual(['/dated/dep/dep-2.0-py3-none-any.whl']);
});

test('no setup.py and no .pth file runs outside the sandbox', () => {
  expect(first.requests).toContain('/dated/wheel/wheel-99.0.zip');
  expect(home.list()).toEqual(['secret']);
});

test('two commits share one environment', () => {
  expect(environments().filter((packages) => packages.includes('dep.py'))).toHaveLength(1);
});

test.each([[[]], [['--offline']]])('a later run with the flags %j asks the index nothing', async (flags) => {
  const { results } = await verify(datasetUsing('dated', records.slice(0, 1)), ...flags);
  expect([results, index.requests]).toEqual([first.results.slice(0, 1), []]);
});

test("without upload times, the manifests' bounds decide, and the packages are called undated", async () => {
  const unpackaged = project(
    'a/unpackaged',
    ['test_m.py::test_m'],
    { 'requirements.txt': 'dep<2\n', 'm.py': 'VALUE = 0\n' },
    { 'm.py': 'VALUE = 1\n', 'test_m.py': 'import dep, m\ndef test_m():\n    assert m.VALUE == dep.VERSION\n' },
  );
  expect((await verify(datasetUsing('undated', unpackaged))).results).toMatchObject([
    { verdict: 'PASS', packagesDate: 'undated', packages: { dep: '1.0' }, undated: expect.arrayContaining(['dep']) },
  ]);
});

test("if the index fails, a FAIL on the machine's own packages is a SKIP", async () => {
  const unbroken = project('a/unbroken', ['t.py::test_a'], { 'm.py': '' }, { 't.py': 'def test_a(): pass\n' });
  const folder = datasetUsing('failing', unbroken);
  const { exit, results } = await folder.json('verify', '--mirror', mirror.root, '--python', plainPython().command);
  expect([exit, results]).toMatchObject([0, [{ verdict: 'SKIP', packagesDate: null }]]);
  expect(results[0].reason).toMatch(/does not fail on the parent.*package index/);
});

/** Makes a project with a fix of 2019, when the newest Python was 3.7. Its test passes if `value` is 1. */
function fixOf2019(id, value, files = {}) {
  const test = 'import m\ndef test_m():\n    assert m.VALUE == 1\n';
  const commits = [
    { 'm.py': 'VALUE = 0\n', ...files },
    { 'm.py': `VALUE = ${value}\n`, 'test_m.py': test },
  ];
  return { ...projectOn('2019-06-01', `a/${id}`, ['test_m.py::test_m'], ...commits)[0], id };
}

const requiringPython = (range) => ({ 'setup.cfg': `[options]\npython_requires = ${range}\n` });

/** A dataset on a machine that has one Python and these installers, and on which uv can download no Python. */
function datasetWith(installers, chosen) {
  const programs = new Folder();
  for (const name of [...installers, 'bwrap', 'git', 'sh'])
    symlinkSync(execaSync('sh', ['-c', `command -v ${name}`]).stdout, programs.path(name));
  programs.write({ python3: `#!/bin/sh\nexec ${withoutPytest} "$@"\n` });
  chmodSync(programs.path('python3'), 0o755);
  const folder = datasetUsing('dated', chosen);
  vi.stubEnv('PATH', programs.root);
  Object.assign(folder.env, {
    PATH: programs.root,
    UV_PYTHON_DOWNLOADS: 'manual',
    UV_PYTHON_INSTALL_MIRROR: index.url('refusing'),
    NO_PROXY: '*',
  });
  return folder;
}

test('with only uv, a commit of 2019 is run on the nearest Python that can be had, and else says why not', async () => {
  const fixes = [fixOf2019('flips', 1), fixOf2019('fails', 2), fixOf2019('bounded', 1, requiringPython('>=3.8,<3.9'))];
  expect(verdictsOf(await datasetWith(['uv'], fixes).json('verify', '--mirror', mirror.root))).toEqual({
    flips: expect.stringMatching(/^PASS/),
    fails: expect.stringMatching(/^SKIP .*Python 3.7 cannot be installed/),
    bounded: expect.stringMatching(/^SKIP .*Python 3.8 cannot be installed .*400 Bad Request/),
  });
});

test.runIf(hasMicromamba)('micromamba installs a Python once, or says why it cannot', async () => {
  const fixes = [
    fixOf2019('offered', 1, requiringPython('==3.8.*')),
    fixOf2019('absent', 1, requiringPython('==3.6.*')),
  ];
  const settings = new Folder({ 'condarc.yaml': condaSettings('3.8', withoutPytest) });
  const folder = datasetWith(['uv', 'micromamba'], fixes);
  folder.env.CONDARC = settings.path('condarc.yaml');

  const { stdout, stderr } = await folder.run('verify', '--mirror', mirror.root, '--json');
  expect(stderr).toContain('Installing Python 3.8.');
  expect(verdictsOf(JSON.parse(stdout))).toEqual({
    offered: expect.stringMatching(/^PASS/),
    absent: expect.stringMatching(/^SKIP .*Python 3.6 cannot be installed .*micromamba: .*python =3\.6/),
  });

  const again = await folder.write({ 'oracles.jsonl': fixes.slice(0, 1) }).ok('verify', '--mirror', mirror.root);
  expect(again.all).toContain('PASS');
  expect(again.all).not.toContain('Installing Python');
});
