import { beforeAll, describe, expect, test } from 'vitest';
import { checkPassToPass } from '../../../src/benchmark/verify/pass-to-pass.ts';
import { verdictLine } from '../../support/evidence.ts';
import { dataset, record } from '../../support/folder.ts';
import { canRunTests, datasetOf, FLIPS, fixRecord, plainPython, testFile, verdictsOf } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

describe.runIf(canRunTests)('with real tests', () => {
  let folder: ReturnType<typeof datasetOf>;
  let verdicts: Record<string, string>;
  beforeAll(async () => {
    const upstream = new Upstream();
    const fix = (id, pass_to_pass, bodies, before = {}, after = {}) => {
      const tests = testFile({ flips: `os.environ["RAN"] = "1"; ${FLIPS}`, ...bodies });
      return { ...fixRecord(upstream, id, ['t.py::test_flips'], { 't.py': tests, ...after }, before), pass_to_pass };
    };
    const unbroken = { ordered: 'assert os.getenv("RAN")', never: 'assert 0', lacks: 'import not_installed_here' };
    const old = {
      'lib/pkg/old.py': 'X = 1\n',
      'tests/test_old.py': testFile({ old: 'pass' }, 'from pkg.old import X'),
    };
    folder = datasetOf([
      fix('kept', JSON.stringify([...Object.keys(unbroken), 'absent'].map((name) => `t.py::test_${name}`)), unbroken),
      fix('import', ['tests/test_old.py::test_old'], {}, old, { 'lib/pkg/old.py': '' }),
      fix('none', '[]', { broken: 'assert f() == 0' }),
    ]);
    const flags = ['--record', '--no-install', '--python', plainPython().command, ...upstream.flags];
    verdicts = verdictsOf(await folder.json('verify', ...flags));
  });

  test('they run after the tests before them, and one that never passes or is absent is left out', () =>
    expect(verdicts.kept).toMatch(/^PASS .* passes 1 of the 4 that must keep passing$/));

  test('a fix that breaks an import of theirs is FAIL', () =>
    expect(verdicts.import).toMatch(
      /^FAIL tests\/test_old.py::test_old passes on the parent, and fails on the fix: Imp/,
    ));

  test('an empty list runs nothing', () =>
    expect(verdicts.none).toBe('PASS the tests flip between the broken code and the fix'));

  test('the page says which were run, and their verdicts lapse with the role', async () => {
    expect(folder.read('DATASHEET.md')).toMatch(
      /For 2 they .* 1 did not.*\nFor 1 of those that held up, the tests that must/,
    );
    folder.write({ 'datasheet.yaml': `${folder.read('datasheet.yaml')}roles: { passToPass: false }` });
    expect((await folder.json('figures')).verdicts).toMatchObject({ verified: 1, passed: 1, withPassToPass: 0 });
  });
});

test('a PASS that was stored without running the list does not count, and a FAIL does', async () => {
  const lists = [['t.py::test_a'], '["t.py::test_a"]', [], '[]', null, ['t.py::test_a']];
  const records = lists.map((PASS_TO_PASS, index) => record(index, { PASS_TO_PASS }));
  const folder = dataset(records).write({
    'verdicts.jsonl': records.map((each, index) => verdictLine(each, index === 5 ? 'FAIL' : 'PASS')),
  });
  expect((await folder.json('figures')).verdicts).toMatchObject({ verified: 4, passed: 3, failed: 1 });
  expect((await folder.json('figures', '--where', 'verdict == null')).records).toBe(2);
  await folder.ok('build', '--offline');
  expect(folder.read('DATASHEET.md')).toMatch(/tried again for 4 of the records.*\n.*could not be run\.\n\n/);
});

const STATUSES = { p: 'passed', f: 'failed', n: 'not-run', t: 'not-run' };

/** An environment in which the test `k` has these outcomes in turn, on the parent and on the fix. `t` is a timeout. */
function environment(packagesDate, parent, fix) {
  const left = { parent: [...parent], fix: [...fix] };
  const steady = { id: 's', names: ['s'], status: 'passed' };
  const run = async (tree) => {
    const outcome = left[tree].shift() ?? expect.fail(`The ${tree} was run once too often.`);
    const tests = [steady, { id: 'k', names: ['k'], status: STATUSES[outcome], why: 'why' }];
    return { tests, unloaded: new Map(), timedOut: outcome === 't', missingFiles: [] };
  };
  return { environment: { packagesDate }, control: { tests: [steady] }, run };
}
const machine = (parent, fix) => environment(null, parent, fix);
const dated = (parent, fix) => environment('2024-01-02', parent, fix);

test.each([
  ['passes', [machine('', 'p')], /^PASS .* 2 of the 2 /],
  ['is broken', [machine('ppp', 'ffff')], /^FAIL k passes on the parent, and fails on the fix: why$/],
  ['is flaky on the fix', [machine('ppp', 'fffp')], /^PASS .* 1 of the 2 /],
  ['is flaky on the parent', [machine('ppf', 'fff')], /^PASS .* 1 of the 2 /],
  ['lacks something on the fix', [machine('p', 'nn')], /^PASS .* 1 of the 2 /],
  ['runs out of time on the fix', [machine('', 't')], /^SKIP .* past 9 s on the fix$/],
  ['runs out of time on the parent', [machine('t', 'f')], /^SKIP .* past 9 s on the parent$/],
  ["is broken only with today's packages", [machine('ppp', 'ffff'), dated('', 'p')], /^PASS .* 2 of the 2 /],
  ['is broken with those of its day too', [machine('ppp', 'ffff'), dated('ppp', 'ffff')], /^FAIL k /],
  ['is broken, and has no result on its day', [machine('ppp', 'ffff'), dated('n', 'n')], /^SKIP /],
  ['is broken, and nothing can be built', [machine('ppp', 'ffff'), { obstacle: 'no uv' }], /^SKIP k .*no uv$/],
])('a listed test that %s', async (_, offers, expected) => {
  const tests = {
    fix: { broken: 'parent', reference: { tree: 'fix' } },
    selection: { files: [], names: [] },
    passToPass: { files: [], names: ['s', 'k'] },
  };
  const { verdict, reason } = await checkPassToPass({ environments: () => offers }, offers[0], tests, 9);
  expect(`${verdict} ${reason}`).toMatch(expected);
});

test('a list of which no test passes gives no PASS', async () => {
  const none = { files: [], names: [] };
  const tests = { fix: { reference: { tree: 'fix' } }, selection: none, passToPass: { files: [], names: ['absent'] } };
  expect(await checkPassToPass({}, machine('', 'p'), tests, 9)).toEqual({
    verdict: 'SKIP',
    reason: 'none of the tests that must keep passing passes here (absent was not found)',
  });
});
