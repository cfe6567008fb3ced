import { truncateSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { python as language } from '../../../../src/benchmark/languages/python/language.ts';
import { withRunner } from '../../../../src/benchmark/run/runner.ts';
import { EMPTY_TREE, History } from '../../../../src/dataset/upstream/history.ts';
import { Folder } from '../../../support/folder.ts';
import { canRunTests } from '../../../support/python.ts';

const TESTS = `import os, random, sys, pytest, calc
def test_passes(tmp_path):
    assert calc.one() == 1
def test_fails():
    assert [calc.one()] == [2]
def test_called():
    assert calc.one() == 3
def test_calls():
    test_called()
@pytest.fixture(autouse=True)
def test_setup(request):
    assert request.node.name != "test_set_up"
def test_set_up():
    pass
class TestGroup:
    @pytest.mark.parametrize("n", [1, 2])
    def test_method(self, n):
        assert calc.one() == n
def test_config(request, capsys, monkeypatch, recwarn):
    config = request.config
    assert (config.invocation_params.args, config.invocation_params.dir.name, len(config.pluginmanager.get_plugins())) == ()
def test_reads_error():
    with pytest.raises(AssertionError, match="1 == 2"):
        assert calc.one() == 2
def test_reads_other():
    with pytest.raises(AssertionError, match="1 == 3"):
        test_called()
def test_message():
    assert calc.one() == 2, calc.absent
def test_imports():
    import absent_package
def test_hash():
    assert hash("a") == 0
def test_skips():
    pytest.skip("not today")
def test_random():
    assert random.random() == 2
def test_forked():
    assert "fork_server" in sys.modules
def test_large():
    import cached_bytecode, large, warns
    assert (large.VALUE, cached_bytecode.COMPILED) == ()
def test_spoils():
    import glob
    entries = glob.glob("../bytecode-*/*")
    for entry in entries:
        open(entry, "w").close()
    assert len(entries) == -1
def test_loops():
    while True: pass
def test_crashes():
    os.abort()
`;
const large = (value) => `VALUE = ${value}\n${'#'.repeat(100_000)}\n`;
const only = (...names) => ({ files: ['test_calc.py'], names });

/** Calls `job` with a function that runs tests on a small project, to which it may add files. */
function withProject({ sandbox }, job) {
  const settings = { sandbox, timeout: 60, install: false, interpreters: { python: ['python3'] }, env: process.env };
  return withRunner({ ...settings, onNotice() {} }, async (runner) => {
    const history = await History.empty(runner.scratch);
    async function treeOf(base, files) {
      let tree = base;
      for (const [path, text] of Object.entries(files)) tree = await history.withFile(tree, path, text);
      return tree;
    }
    const files = {
      'calc.py': 'def one():\n    return 1\n',
      'test_calc.py': TESTS,
      'large.py': large(1),
      'warns.py': 'A = "\\d"\n',
    };
    const tree = await treeOf(EMPTY_TREE, files);
    const reference = { history, tree, withoutFix: tree, files: Object.keys(files), changed: ['calc.py'] };
    for await (const { run } of runner.environments({ language, reference }, only('test_passes')))
      return job(async (selection, { seed = 0, added = {} } = {}) =>
        run(await treeOf(tree, added), selection, seed, { isReference: false }),
      );
  });
}

const outcomes = ({ tests }) =>
  Object.fromEntries(tests.map(({ id, names, ...outcome }) => [id.split('::').at(-1), outcome]));

describe.runIf(canRunTests)('pytest in a fork', () => {
  test('reports what a fresh Python does, which rewrites every assertion', async () => {
    const names = 'passes fails calls set_up method config hash skips crashes'.split(' ').map((name) => `test_${name}`);
    const runWith = (sandbox, more) =>
      withProject({ sandbox }, async (run) => outcomes(await run(only(...names, ...more), { seed: 1 })));
    // A name that may be a class's makes pytest rewrite the whole file.
    const plain = await runWith(false, ['Absent']);
    const withoutAddresses = (found) => JSON.stringify(found, null, 1).replace(/0x\w+/g, '');
    expect(withoutAddresses(await runWith(true, []))).toBe(withoutAddresses(plain));
    expect(plain).toMatchObject({
      test_passes: { status: 'passed' },
      test_calls: { why: 'assert 1 == 3' },
      'test_method[2]': { observed: { compared: ['1', '2'] } },
      test_crashes: { why: 'Python crashed' },
    });
  });

  test('gives each test the same status when no reasons are needed', () =>
    withProject({ sandbox: true }, async (run) => {
      const names = 'passes fails called calls set_up method reads_error reads_other message imports skips'.split(' ');
      const selection = only(...names.map((name) => `test_${name}`));
      const [full, quick] = [
        outcomes(await run(selection)),
        outcomes(await run({ ...selection, needsNoReasons: true })),
      ];
      const statuses = (found) => Object.entries(found).map(([name, { status }]) => [name, status]);
      expect(statuses(quick)).toEqual(statuses(full));
      expect(quick).toMatchObject({
        test_fails: { why: 'AssertionError', isUnexplained: true, observed: { line: 5, compared: [] } },
        test_reads_error: { status: 'passed' },
        test_reads_other: { status: 'passed' },
        test_message: full.test_message,
        test_imports: { status: 'not-run' },
      });
    }));

  test('has its own hash seed, random numbers and limit on CPU time', () =>
    withProject({ sandbox: true }, async (run) => {
      const selection = only('test_hash', 'test_random', 'test_forked');
      const runs = [];
      for (const seed of [0, 0, 1]) runs.push(outcomes(await run(selection, { seed })));
      const kinds = (name) => new Set(runs.map((each) => each[name].why)).size;
      expect(runs.map(({ test_forked }) => test_forked.status)).toEqual(['passed', 'passed', 'passed']);
      expect([kinds('test_hash'), kinds('test_random')]).toEqual([2, 3]);
      expect(await run({ ...only('test_loops'), cpuLimit: 0.3 })).toMatchObject({ timedOut: true });
    }));

  test('gives way to a fresh Python if the project has a module that pytest imports', () =>
    withProject({ sandbox: true }, async (run) => {
      const added = { 'iniconfig.py': 'ONE = 1\n', 'calc.py': 'import iniconfig\none = lambda: iniconfig.ONE\n' };
      expect(outcomes(await run(only('test_passes', 'test_forked'), { added }))).toMatchObject({
        test_passes: { status: 'passed' },
        test_forked: { status: 'failed' },
      });
    }));
});

test.runIf(canRunTests)(
  "a run gets its own sources' bytecode, but none that gives a warning, and cannot spoil it",
  async () => {
    const cache = new Folder();
    vi.stubEnv('XDG_CACHE_HOME', cache.root);
    onTestFinished(() => void vi.unstubAllEnvs());
    await withProject({ sandbox: true }, async (run) => {
      const seen = async (name, added) => (await run(only(name), { added })).tests[0].observed.compared[0];
      expect(await seen('test_large')).toBe("(1, ['calc.py', 'large.py', 'warns.py'])");
      expect(await seen('test_spoils')).toBe('3');
      expect(await seen('test_large')).toBe("(1, ['warns.py'])");
      expect(await seen('test_large', { 'large.py': 'VALUE = 2\n' })).toBe("(2, ['large.py', 'warns.py'])");
      expect(await seen('test_spoils', { 'large.py': 'VALUE = 2\n' })).toBe('2');
    });

    const inNewCommand = () =>
      withProject({ sandbox: true }, async (run) => (await run(only('test_large'))).tests[0].observed.compared[0]);
    expect(await inNewCommand()).toBe("(1, ['warns.py'])");
    for (const path of cache.list().filter((name) => /\/[\da-f]{64}$/.test(name))) truncateSync(cache.path(path), 40);
    expect(await inNewCommand()).toBe("(1, ['calc.py', 'large.py', 'warns.py'])");
  },
);
