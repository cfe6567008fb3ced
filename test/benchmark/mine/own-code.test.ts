import { beforeAll, describe, expect, test } from 'vitest';
import { folderToMine } from '../../support/fixed-projects.ts';
import { canRunTests, datasetOf, plainPython, verdictsOf } from '../../support/python.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, recordsIn } from './projects.ts';

const f = (value, docstring = 'Returns one.') => `def f():\n    """${docstring}"""\n    return ${value}\n`;
const FROM_TABLE = 'int(open("table.json").read())';
const FLIPS = 'assert m.f() == 1';
const SEED = 'os.environ["PYTHONHASHSEED"]';

/**
 * Each case is a commit that changes a module from `before` to `after`, and adds `tests` and `files`. `mined` is what
 * `mine` makes of it. `verified` is the verdict on a record that lists every test, and holds `code` or else the file.
 */
const CASES = {
  'a data file is the fix, and only a docstring changes beside it': {
    ...{ before: f(FROM_TABLE), after: f(FROM_TABLE, 'Gives one.'), files: { 'table.json': '1' } },
    mined: { outcome: 'no-flip' },
    verified: /^FAIL .* fails on the parent with the record's own code: assert 0 == 1/,
  },
  'only a comment changes, and the test needs a new example': {
    ...{ before: f(1), after: `# See the example.\n${f(1)}`, files: { 'examples/a.txt': 'a' } },
    tests: ['open("examples/a.txt")'],
    mined: { outcome: 'no-flip' },
    verified: /^FAIL .*own code: FileNotFoundError/,
  },
  'the code flips one test, and a new example flips another': {
    ...{ before: f(0), after: f('2 - 1'), files: { 'examples/b.txt': 'b' } },
    tests: [FLIPS, 'open("examples/b.txt")'],
    mined: { outcome: 'kept', granularity: 'function', fail_to_pass: [expect.stringMatching(/test_0$/)] },
    verified: /^FAIL .*test_1 fails on the parent with the record's own code/,
  },
  'the function needs a new constant': {
    ...{ before: f(0), after: `ONE = 1\n${f('ONE')}`, code: [f(0), f('ONE')] },
    mined: { outcome: 'kept', granularity: 'file' },
    verified: /^FAIL .*own code: NameError/,
  },
  'the function needs a new import even to be defined, and conftest.py imports it': {
    before: f(0),
    after: `from functools import *\n@lru_cache()\n${f(1)}`,
    code: [f(0), `@lru_cache()\n${f(1)}`],
    hasConftest: true,
    mined: { outcome: 'kept', granularity: 'file' },
    verified: /^FAIL .*own code: .*NameError/,
  },
  'the function flips one test, and a new line of the module flips another': {
    before: `NAMES = []\n${f(0)}`,
    after: `NAMES = []\nNAMES.append("f")\n${f('3 - 2')}`,
    tests: [FLIPS, 'assert m.NAMES'],
    mined: { outcome: 'kept', granularity: 'file', fail_to_pass: [expect.anything(), expect.anything()] },
    verified: /^PASS/,
  },
  'the test passes on the fix under one hash seed only': {
    ...{ before: f(0), after: f('4 - 3'), tests: [`${FLIPS} and ${SEED} == "0"`] },
    mined: { outcome: 'flaky' },
    verified: /^FAIL in a further run, under hash seed 1, .* fails on/,
  },
  'the test passes on the parent under one hash seed': {
    ...{ before: f(0), after: f('5 - 4'), tests: [`${FLIPS} or ${SEED} == "2"`] },
    mined: { outcome: 'flaky' },
    verified: /^FAIL in a further run, under hash seed 2, .* does not fail on the parent/,
  },
  'one test fails on the parent only after another has failed': {
    ...{ before: `BUSY = []\n${f(0)}`, after: `BUSY = []\n${f('7 - 6')}` },
    tests: [`m.BUSY.append(1); ${FLIPS}; m.BUSY.pop()`, 'assert not m.BUSY', 'assert m.f() > 0'],
    mined: { outcome: 'kept', fail_to_pass: [expect.stringMatching(/test_0$/), expect.stringMatching(/test_2$/)] },
    verified: /^PASS/,
  },
  'the test leaves a folder behind': {
    ...{ before: f(0), after: f('6 - 5'), tests: [`os.mkdir("out"); ${FLIPS}`], code: [f(0), f('6 - 5')] },
    mined: { outcome: 'kept', granularity: 'function' },
    verified: /^PASS/,
  },
};

describe.runIf(canRunTests)('`mine` and `verify` apply one rule when', () => {
  const cases = Object.values(CASES).map(({ tests = [FLIPS], ...rest }, index) => ({
    ...{ ...rest, tests, module: `m${index}`, testFile: `tests/t${index}/test_m${index}.py` },
  }));
  let mined: object[];
  let verdicts: Record<string, string>;

  beforeAll(async () => {
    const upstream = new Upstream();
    const modules = Object.fromEntries(cases.map(({ module, before }) => [`pkg/${module}.py`, before]));
    addCommits(upstream, 'a/lib', [
      { message: 'Start', files: { LICENSE: MIT, 'pkg/__init__.py': '', 'table.json': '0', ...modules } },
      ...cases.map(({ module, after, files, tests, testFile, hasConftest }) => ({
        message: 'Fix f',
        files: {
          ...files,
          ...(hasConftest && { [testFile.replace(/test_\w+/, 'conftest')]: `import pkg.${module}\n` }),
          [`pkg/${module}.py`]: after,
          [testFile]: `import os, pkg.${module} as m\n${tests.map((body, at) => `def test_${at}():\n    ${body}\n`).join('')}`,
        },
      })),
    ]);
    const flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
    const folder = folderToMine();
    const outcomes = (await folder.json('mine', 'a/lib', ...flags)).projects[0].outcomes.reverse();
    const records = recordsIn(folder);
    mined = outcomes.map((outcome) => ({ ...outcome, ...records.find(({ id }) => id === outcome.id) }));

    const claims = cases.map(({ module, before, after, code, tests, testFile }, index) => ({
      ...{ id: module, repo: 'a/lib', commit: outcomes[index].commit, module: `pkg.${module}` },
      granularity: code ? 'function' : 'file',
      source_before: code?.[0] ?? before,
      source_after: code?.[1] ?? after,
      fail_to_pass: tests.map((_, at) => `${testFile}::test_${at}`),
    }));
    verdicts = verdictsOf(await datasetOf(claims).json('verify', ...flags));
  }, 600_000);

  for (const [index, [name, expected]] of Object.entries(CASES).entries()) {
    test(name, () => {
      expect(mined[index]).toMatchObject(expected.mined);
      expect(verdicts[`m${index}`]).toMatch(expected.verified);
    });
  }
});
