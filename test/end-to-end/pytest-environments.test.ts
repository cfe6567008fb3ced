// The fork server reaches into pytest, so it is tried on several versions. They come from PyPI, and `npm test` leaves this out.
import { execa, execaSync } from 'execa';
import { expect, test } from 'vitest';
import { python as language } from '../../src/benchmark/languages/python/language.ts';
import { withRunner } from '../../src/benchmark/run/runner.ts';
import { EMPTY_TREE, History } from '../../src/dataset/upstream/history.ts';
import { Folder } from '../support/folder.ts';

const MINOR = Number(execaSync('python3', ['-c', 'import sys; print(sys.version_info[1])']).stdout);
/** pytest 4 and 5 start on Python 3.11 at the latest, and cannot rewrite assertions there. */
const VERSIONS = [...(MINOR <= 11 ? ['4.6.11', '5.2.1'] : []), '7.4.4', '8.0.2', '8.4.2'];
const TESTS = `import sys, unittest, pytest
def test_forked(tmpdir, capsys, monkeypatch, recwarn, pytestconfig, cache):
    assert "fork_server" in sys.modules
@pytest.mark.xfail
def test_expected():
    assert 0
def test_fails():
    assert [1] == [2], "differs"
class Group(unittest.TestCase):
    def test_method(self):
        self.assertEqual(1, 2)
`;

test.each(VERSIONS)('pytest %s runs in a fork, with or without reasons, and stops at a failure', async (version) => {
  const venv = new Folder();
  // The real home has the settings that say which registry to use.
  const install = execa({ env: { HOME: process.env.REAL_HOME } });
  await install('python3', ['-m', 'venv', '--without-pip', venv.root]);
  await install('uv', ['pip', 'install', '--quiet', '--python', venv.path('bin/python'), `pytest==${version}`]);

  const interpreters = { python: [venv.path('bin/python')] };
  const settings = { sandbox: true, timeout: 60, install: false, interpreters, env: process.env, onNotice() {} };
  const statuses = await withRunner(settings, async (runner) => {
    const history = await History.empty(runner.scratch);
    const text = `${version < '6' ? '"""PYTEST_DONT_REWRITE"""' : ''}\n${TESTS}`;
    const tree = await history.withFile(EMPTY_TREE, 'test_a.py', text);
    const all = { files: ['test_a.py'], names: ['test_a.py'] };
    const reference = { history, tree, withoutFix: tree, files: all.files, changed: [] };
    for await (const { control, run } of runner.environments({ language, reference }, all)) {
      const quick = await run(tree, { ...all, needsNoReasons: true });
      const stopped = await run(tree, { ...all, stopAt: ['test_a.py::test_fails'] });
      return [control, quick, stopped].map(({ tests }) => tests.map(({ status }) => status).join(' '));
    }
  });
  expect(statuses).toEqual([
    'passed skipped failed failed',
    'passed skipped failed failed',
    'passed skipped failed not-run',
  ]);
});
