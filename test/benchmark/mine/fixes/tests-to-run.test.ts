import { expect, test } from 'vitest';
import { pythonSource } from '../../../../src/benchmark/languages/python/source/reader.ts';
import { testsToRun } from '../../../../src/benchmark/mine/fixes/tests-to-run.ts';
import { candidatesOf, historyOf } from '../commits.ts';

async function choices(before, after) {
  const history = historyOf({ files: { 'a.py': '1', ...before } }, { files: { 'a.py': '2', ...after } });
  const [candidate] = await candidatesOf(history);
  return Promise.all(['added', 'changed'].map((mode) => testsToRun(history, pythonSource, candidate, mode)));
}
const method = (name, body) => `    def ${name}(self):\n        assert ${body}\n`;

test('an added test is wanted wherever it is inherited, and an older one of its name is not', async () => {
  const old = `class TestOld:\n${method('test_x', 1)}class Base:\n${method('test_y', 2)}`;
  const sub = 'class TestSub(Base):\n    pass\n';
  const [added] = await choices({ 'test_a.py': old + sub }, { 'test_a.py': old + method('test_x', 3) + sub });
  expect(added.selection).toEqual({ files: ['test_a.py'], names: ['test_x'] });
  const ids = ['TestSub::test_x[a::b]', 'TestSub::()::test_x', 'TestOld::test_x', 'TestSub::test_y'];
  expect(ids.map((id) => added.isWanted(`test_a.py::${id}`))).toEqual([true, true, false, false]);
});

test('a test that was moved, renamed or commented is neither added nor changed', async () => {
  const before = { 'test_a.py': `class TestOld:\n${method('test_x', 1)}${method('test_y', 2)}` };
  const moved = `class TestNew:\n${method('test_z', 2)}\n${method('test_x', '1  # why')}`;
  expect(await choices(before, { 'test_a.py': null, 'test_b.py': moved })).toEqual([undefined, undefined]);
});

test('a test is changed by its body, its decorators or a table that it refers to', async () => {
  const file = (value) => `ROWS = [${value}]
CASES = ROWS + [0]
def test_same(): assert True
def test_body(): assert ${value}
@pytest.mark.parametrize("n", [${value}])
def test_decorator(n): assert n
@pytest.mark.parametrize("n", CASES)
def test_module_table(n): assert n
class TestTable:
    cases = [${value}]
${method('test_class_table', 'self.cases')}${method('test_other', 'self')}`;
  const [added, changed] = await choices({ 'test_a.py': file('1') }, { 'test_a.py': file('1, 2') });
  expect(added).toBeUndefined();
  expect(changed.selection.names).toEqual(['test_body', 'test_class_table', 'test_decorator', 'test_module_table']);
});

const reading = (name, path) => `def ${name}():\n    assert load("${path}")\n`;

test.each([
  ['its name', 'tests/data/one.json', ['test_one']],
  ['its name without the ending', 'tests/data/two.json', ['test_two']],
  ['its folder', 'tests/cases/new/input.txt', ['test_cases']],
  ["its module's name", 'tests/__snapshots__/test_b.py.snap', ['test_cases']],
  ['nothing', 'tests/other/three.json', undefined],
])('the tests of a commit that changes only a fixture are those that have %s', async (_, fixture, names) => {
  const modules = {
    'tests/test_a.py': reading('test_one', 'data/one.json') + reading('test_two', 'two'),
    'tests/test_b.py': reading('test_cases', 'cases'),
    'elsewhere/test_c.py': reading('test_far', 'one.json'),
  };
  const [added, changed] = await choices(modules, { [fixture]: 'new' });
  expect([added, changed?.selection.names]).toEqual([undefined, names]);
});

test('a fixture that many modules read is not worth their run', async () => {
  const modules = Object.fromEntries([1, 2, 3, 4].map((n) => [`tests/test_${n}.py`, reading('test_it', 'all.json')]));
  expect(await choices(modules, { 'tests/all.json': '{}' })).toEqual([undefined, undefined]);
});
