import { describe, expect, test } from 'vitest';
import { citedRecords } from '../../../src/benchmark/audit/cited.ts';
import { gradeOnExecutor } from '../../../src/benchmark/grade/grade-here.ts';
import { clusterJob } from '../../../src/benchmark/run/cluster.ts';
import { recordTrees } from '../../../src/benchmark/verify/record-trees.ts';
import { openDataset } from '../../../src/dataset/open.ts';
import { History } from '../../../src/dataset/upstream/history.ts';
import { Folder } from '../../support/folder.ts';
import { canRunTests, datasetOf, FLIPS, fixRecord, testFile, verdictsOf } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

const code = (value) => `def f():\n    return ${value}\n`;
const tests = (module = 'm', kept = 'f() >= 0') =>
  `from ${module} import f\n\ndef test_flips():\n    assert f() == 1\n\ndef test_kept():\n    assert ${kept}\n`;
const lone = (id, more = {}) => ({
  id,
  module: 'm',
  spec: 'f returns 1.',
  source_before: code(0),
  source_after: code(1),
  test_source: tests(),
  ...more,
});
const patchTo = (value) => `--- a/m.py\n+++ b/m.py\n@@ -1,2 +1,2 @@\n def f():\n-    return 0\n+    return ${value}\n`;

/** Gives the files of a record's fixed tree and its selection, or the reason why it has none. */
async function treesOf(record, options) {
  const folder = datasetOf([record]);
  const [cited] = await citedRecords(await openDataset({ cwd: folder.root }), () => true);
  const trees = await recordTrees(await History.empty(new Folder().root), cited, options);
  return trees.reason ?? { files: trees.fix.reference.files, selection: trees.selection };
}

describe('the trees of a module on its own', () => {
  test.each([
    [{}, ['m.py', 'test_m.py']],
    [{ module: 'm.py', language: 'Go' }, ['m.py', 'test_m.py']],
    [{ module: 'pkg.m', language: 'python 3.11' }, ['pkg/m.py', 'test_m.py']],
    [{ module: 'pkg/m' }, ['pkg/m.py', 'test_m.py']],
    [{ module: 'pkg/__init__.py' }, ['pkg/__init__.py', 'test_pkg.py']],
    [{ module: 'pkg.c', language: 'py' }, ['pkg/c.py', 'test_c.py']],
    [{ test_file: 'tests/m_test.py' }, ['m.py', 'tests/m_test.py']],
    [{ fail_to_pass: ['tests/test_f.py::test_flips'] }, ['m.py', 'tests/test_f.py']],
  ])('with %j are %j', async (fields, files) => {
    expect(await treesOf(lone('a', fields))).toMatchObject({ files });
  });

  test.each([
    [{ module: '../x' }, 'cannot be imported by that name'],
    [{ module: '/tmp/x.py' }, 'cannot be imported by that name'],
    [{ module: '.git/config' }, 'cannot be imported by that name'],
    [{ module: 'a\\b' }, 'cannot be imported by that name'],
    [{ module: 'my-module' }, 'cannot be imported by that name'],
    [{ module: '__main__' }, 'cannot be imported by that name'],
    [{ module: 'json' }, "would hide Python's or pytest's own `json`"],
    [{ module: 'os.extra' }, "would hide Python's or pytest's own `os`"],
    [{ module: 'conftest' }, "would hide Python's or pytest's own `conftest`"],
    [{ module: 'Main.java' }, 'is not read'],
    [{ language: 'Rust' }, 'is not read'],
    [{ test_file: '../test_m.py' }, 'its tests cannot be in'],
    [{ test_file: 'm.py' }, 'its tests cannot be in'],
    [{ test_source: ' \n' }, 'the record has no tests in `test_source`'],
    [{ test_source: 'NA' }, 'the record has no tests in `test_source`'],
    [{ test_source: null, fail_to_pass: ['test_flips'] }, 'the record lists tests, and has no `test_source`'],
  ])('cannot be made with %j', async (fields, reason) => {
    expect(await treesOf(lone('a', fields))).toContain(reason);
  });

  test('need no tests, if the caller allows that', async () => {
    const trees = await treesOf(lone('a', { test_source: undefined }), { allowsNoTests: true });
    expect(trees).toEqual({ files: ['m.py'], selection: { files: [], names: [] } });
  });
});

test('a record that is only part of a module on its own is refused, with its line', async () => {
  const incomplete = await datasetOf([lone('a'), lone('b', { source_after: undefined })]).failure('verify');
  expect(incomplete).toMatchObject({ line: 2, message: expect.stringContaining('A module on its own needs') });
  const listed = await datasetOf([lone('a', { test_source: ['def test_a(): pass'] })]).failure('verify');
  expect(listed).toMatchObject({ line: 1, message: expect.stringContaining('`test_source` is not text') });
});

test('audit says that it has nothing to compare, and writes no caveats', async () => {
  const folder = datasetOf([lone('a')]);
  expect((await folder.ok('audit', '--offline')).stdout).toContain('There is nothing to audit.\n1 record is a module');
  expect(folder.has('caveats.jsonl')).toBe(false);
});

describe.skipIf(!canRunTests)('with the sandbox', () => {
  test('some tests must flip and the rest must pass, and no environment is built to say so', async () => {
    const folder = datasetOf([
      lone('flips'),
      lone('listed', { module: 'pkg.m', test_source: tests('pkg.m'), fail_to_pass: ['test_kept'] }),
      lone('breaks', { test_source: tests('m', 'f() == 0') }),
      lone('same', { source_before: `${code(1)}\n` }),
      lone('untested', { test_source: undefined }),
    ]);
    expect(verdictsOf(await folder.json('verify'))).toEqual({
      flips: expect.stringMatching(/^PASS/),
      listed: 'FAIL test_kept does not fail on the broken code',
      breaks: 'FAIL test_m.py::test_kept fails on the fix: assert 1 == 0',
      same: 'FAIL test_m.py does not fail on the broken code',
      untested: 'SKIP the record has no tests in `test_source`',
    });
  });

  test('answers are graded by all of the tests', async () => {
    const folder = datasetOf([
      lone('right'),
      lone('wrong', { test_source: tests('m', 'f() is not True') }),
      lone('untested', { test_source: undefined }),
    ]);
    const answers = { right: patchTo('2 - 1'), wrong: patchTo('True'), untested: patchTo(1) };
    folder.write({
      'answers.jsonl': Object.entries(answers).map(([instance_id, model_patch]) => ({ instance_id, model_patch })),
    });
    const { results } = await folder.json('grade', 'answers.jsonl');
    expect(results.map(({ grade, reason }) => `${grade}: ${reason}`)).toEqual([
      'resolved: the tests pass',
      'unresolved: test_m.py::test_kept fails: assert True is not True',
      'skipped: the record has no tests in `test_source`',
    ]);
  });

  test('a Spark executor needs only the record to grade an answer', async () => {
    const folder = datasetOf([lone('a')]);
    const dataset = await openDataset({ cwd: folder.root });
    const [record] = await citedRecords(dataset, () => true);
    const job = clusterJob(dataset.config, {}, { timeout: 60, sandbox: true, interpreters: {}, root: folder.root });
    const sent = JSON.parse(JSON.stringify({ record, patch: patchTo(1) }));
    const graded = await gradeOnExecutor(sent, job, { env: folder.env, onNotice() {} });
    expect(graded.grade).toBe('resolved');
  });

  test('a corpus may mix modules with records of projects, and a takedown leaves their verdicts', async () => {
    const upstream = new Upstream();
    const files = { 'tests/test_m.py': testFile({ f: FLIPS }) };
    const folder = datasetOf([
      fixRecord(upstream, 'cited', ['tests/test_m.py::test_f'], files),
      lone('lone', { license: 'MIT' }),
    ]);
    const verdicts = () => folder.read('verdicts.jsonl').match(/(?<="id":")\w+","verdict":"\w+/g);

    await folder.ok('verify', '--record', ...upstream.flags);
    expect(verdicts()).toEqual(['cited","verdict":"PASS', 'lone","verdict":"PASS']);
    expect((await folder.ok('audit', ...upstream.flags)).stdout).toMatch(/Audited 1 record.*1 record is a module/s);
    await folder.ok('remove', 'a/cited', ...upstream.flags);
    expect(verdicts()).toEqual(['lone","verdict":"PASS']);
  });
});
