import { describe, expect, test } from 'vitest';
import { folderToMine } from '../../support/fixed-projects.ts';
import { canRunTests, datasetOf, FLIPS, fixRecord, plainPython, testFile, verdictsOf } from '../../support/python.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, recordsIn } from '../mine/projects.ts';

const COUNTS = `import unittest\nclass Counts(unittest.TestCase):\n${['a', 'b', 'c', 'd']
  .map((name) => `    def test_${name}(self):\n        self.assertEqual(f(), 1)\n`)
  .join('')}`;

/** The first case never flips. The others hold the checkout's path, the time, and a random value. */
const CASES = `import datetime, uuid
NOW = datetime.datetime.now()
@pytest.mark.parametrize("value", [
    "10:11:12 2020-01-02", __file__, NOW.strftime("%H:%M:%S %Y-%m-%d"), NOW.isoformat(), "id " + str(uuid.uuid4()),
    "file://" + __file__,
])
def test_case(value):
    assert f() == 1 or value.endswith("2020-01-02")
`;

describe.runIf(canRunTests)('a test is found', () => {
  test("by unittest's names in a list that Python printed, and by another machine's path and time", async () => {
    const upstream = new Upstream();
    const files = { 'tests/__init__.py': '', 'tests/test_a.py': testFile({ f: FLIPS }, COUNTS + CASES) };
    const names = [
      'test_a (tests.test_a.Counts)',
      'test_b (tests.test_a.Counts.test_b)',
      'tests.test_a.Counts.test_c',
      'tests/test_a.py::Counts::()::test_d',
      'tests/test_a.py::test_case[/testbed/tests/test_a.py]',
      'tests/test_a.py::test_case[09:00:00 2019-05-06]',
    ];
    const named = fixRecord(upstream, 'named', `['${names.join("', '")}']`, files);
    const absent = { ...named, id: 'absent', fail_to_pass: ['tests/test_a.py::test_case[7]'] };
    const flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
    expect(verdictsOf(await datasetOf([named, absent]).json('verify', ...flags))).toEqual({
      named: expect.stringMatching(/^PASS/),
      absent: expect.stringMatching(/^SKIP pytest did not find tests\/test_a.py::test_case\[7\]/),
    });
  });

  test("in test.py, beside a package's own test.py, and again by verify though its id has changed", async () => {
    const upstream = new Upstream();
    const code = (value) => `def f():\n    return ${value}\n`;
    addCommits(upstream, 'a/lib', [
      { message: 'Start', files: { LICENSE: MIT, 'pkg/__init__.py': '', 'pkg/test.py': code(0) } },
      {
        message: 'Fix the count',
        files: { 'pkg/test.py': code(1), 'test.py': `import pytest\nfrom pkg.test import f\n${CASES}` },
      },
    ]);
    const folder = folderToMine();
    const flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
    await folder.ok('mine', 'a/lib', ...flags);
    const [{ module, fail_to_pass: tests }] = recordsIn(folder);
    expect([module, tests.length, tests[0]]).toEqual(['pkg.test', 5, 'test.py::test_case[./test.py]']);
    expect((await folder.json('verify', ...flags)).results).toMatchObject([{ verdict: 'PASS' }]);
  });
});
