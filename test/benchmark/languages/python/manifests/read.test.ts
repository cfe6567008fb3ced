import { expect, test } from 'vitest';
import { type Manifests, readManifests } from '../../../../../src/benchmark/languages/python/manifests/read.ts';

function manifestsOf(tree: Record<string, string>): Promise<Manifests> {
  return readManifests(Object.keys(tree), async (path) => tree[path] ?? 'outside-the-tree');
}

test('reads the standard tables of pyproject.toml and the groups of tools', async () => {
  const pyproject = `
    build-system = { requires = ["hatchling", "x @ file:///x"], build-backend = "b", backend-path = ["."] }
    [project]
    name = "proj"
    requires-python = ">=3.8.*"
    classifiers = ["Programming Language :: Python :: 3", "Programming Language :: Python :: 3.10"]
    dependencies = ["a >= 1"]
    optional-dependencies = { fast = ["b"] }
    [dependency-groups]
    test = ["c", { include-group = "Do.cs" }]
    do-cs = [{ include-group = "test" }, "d"]
    lint = ["e"]
    [tool]
    uv.dev-dependencies = ["f"]
    pdm.dev-dependencies.testing = ["g"]
    hatch.envs.hatch-test = { extra-dependencies = ["h"], features = ["fast"] }
    tox.env_run_base.deps = ["i"]`;
  expect(await manifestsOf({ 'pyproject.toml': pyproject })).toEqual({
    name: 'proj',
    requiresPython: '>=3.8',
    listedPythons: ['3.10'],
    build: { requires: ['hatchling'], backend: 'b', backendPath: ['.'] },
    dependencies: ['a>=1'],
    extras: { fast: ['b'] },
    testExtras: ['fast'],
    testRequirements: ['c', 'd', 'g', 'h', 'i'],
    otherRequirements: ['d', 'c', 'f'],
  });
});

test("translates Poetry's constraints", async () => {
  const pyproject = `
    [tool.poetry]
    extras = { more = ["Opt"] }
    group.test.dependencies = { t = "1.2" }
    dev-dependencies = { u = "*" }
    [tool.poetry.dependencies]
    python = "~2.7 || ^3.6"
    a = "^0.2.3"
    b = { version = "~1.2.3", extras = ["x"], python = "<3.8" }
    c = [{ version = "^0.0", platform = "linux" }, { version = ">= 1 < 2", python = "~2.7 || >=3.6.1" }]
    d = { path = "../d" }
    opt = { version = "~1", optional = true }`;
  expect(await manifestsOf({ 'pyproject.toml': pyproject })).toMatchObject({
    requiresPython: '>=3.6,<4',
    dependencies: [
      'a>=0.2.3,<0.3',
      'b[x]>=1.2.3,<1.3; python_version < "3.8"',
      'c>=0.0,<0.1; sys_platform == "linux"',
      'c>=1,<2; (python_version >= "2.7" and python_version < "2.8" or python_full_version >= "3.6.1")',
    ],
    extras: { more: ['opt>=1,<2'] },
    testRequirements: ['t==1.2'],
    otherRequirements: ['u'],
  });
});

test("reads flit's old table", async () => {
  const tree = { 'pyproject.toml': '[tool.flit.metadata]\nmodule = "proj"\nrequires = ["a (>=1)"]' };
  expect(await manifestsOf(tree)).toMatchObject({ name: 'proj', dependencies: ['a>=1'] });
});

test('reads setup.cfg and the plain strings of setup.py beside a malformed pyproject.toml', async () => {
  const manifests = await manifestsOf({
    'pyproject.toml': '[project',
    'setup.py': 'Extension(name="ext")\nsetup(\n  # name="old",\n  name="proj", python_requires=">=3.7")',
    'setup.cfg': [
      '[options]\ninstall_requires = file: base.txt\nsetup_requires = cython\ntests_require = t; u',
      '[options.extras_require]\nio = b; os_name == "nt"\nall =\n  %(io)s\n  c # why',
    ].join('\n'),
    'base.txt': 'a',
  });
  expect(manifests).toMatchObject({
    name: 'proj',
    requiresPython: '>=3.7',
    build: { requires: ['setuptools', 'wheel', 'cython'] },
    dependencies: ['a'],
    extras: { io: ['b; os_name == "nt"'], all: ['b; os_name == "nt"', 'c'] },
    testRequirements: ['t', 'u'],
  });
});

test("reads tox's default environment", async () => {
  const manifests = await manifestsOf({
    'tox.ini': [
      '[tox]\nenvlist = py{27,36}-{a,b}, pypy3\n  py3{9-10}, docs',
      '[base]\ndeps = a\n  {[testenv]deps}',
      '[testenv]\nextras =\n  x, y\n  full: z',
      'deps =\n  {[base]deps}\n  py{27,36}: b\n  !py27: c\n  !py27-old: d\n  -r{toxinidir}/more.txt\n  .[w]',
    ].join('\n'),
    'more.txt': 'e',
  });
  expect(manifests).toMatchObject({
    listedPythons: ['2.7', '3.6', '3.9', '3.10'],
    testExtras: ['x', 'y', 'w'],
    testRequirements: ['a', 'c', 'e'],
  });
});

test('follows the includes of requirements files within the tree', async () => {
  const manifests = await manifestsOf({
    'requirements/tests.txt': '\uFEFFa==1 \\\r\n  --hash=sha256:ab\r\n-r ../base.txt # why\r\n-c pins.txt\r\n-e .[x]',
    'base.txt': 'b\n--requirement=requirements/tests.txt\n-r ../up.txt\n-r /requirements/docs.txt',
    'requirements/pins.txt': '',
    'requirements/tests.in': 'unpinned',
    'requirements/tests-min.txt': 'a==0.1',
    'requirements/docs.txt': 'theme',
    'tests/fixture/requirements.txt': 'fixture',
  });
  expect(manifests).toMatchObject({ testRequirements: ['a==1', 'b'], testExtras: ['x'], otherRequirements: [] });
});

test('takes requirements.txt for the dependencies only of a project without packaging', async () => {
  const tree = { 'requirements.txt': 'a' };
  expect(await manifestsOf(tree)).toMatchObject({ dependencies: ['a'], otherRequirements: [] });
  expect(await manifestsOf({ ...tree, 'setup.py': '' })).toMatchObject({ dependencies: [], otherRequirements: ['a'] });
});

test("reads Pipfile and conda's environment file", async () => {
  const manifests = await manifestsOf({
    Pipfile: '[dev-packages]\na = "*"\nproj = { path = "." }',
    'ci/environment.yml': 'dependencies: [python=3.8, "forge::b-base=1.2", {pip: [c==1]}]',
  });
  expect(manifests.otherRequirements).toEqual(['a', 'b', 'c==1']);
});

test('ignores values of the wrong type and malformed YAML', async () => {
  const tree = { 'pyproject.toml': 'tool = 1\n[project]\nname = 1\ndependencies = [{}]', 'environment.yml': 'a: [' };
  expect(await manifestsOf(tree)).toEqual(await manifestsOf({}));
});
