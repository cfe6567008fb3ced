import { expect, test } from 'vitest';
import { listOf } from '../../../src/dataset/corpus/list-roles.ts';
import { locationsOf } from '../../../src/dataset/records/locations.ts';

const read = (role, text) => listOf({ fields: {}, role: { [role]: text }, columns: {} }, role);
const TESTS = ['t.py::test_a', 't.py::test_b[1, 2]'];

test.each([
  ['JSON', '["t.py::test_a", "t.py::test_b[1, 2]"]'],
  ["Python's list", "['t.py::test_a', 't.py::test_b[1, 2]']"],
  ["Python 2's list", "[u't.py::test_a', u't.py::test_b[1, 2]']"],
  ["Python's tuple", "('t.py::test_a', 't.py::test_b[1, 2]',)"],
  ["Python's set", "{'t.py::test_a', 't.py::test_b[1, 2]'}"],
  ["NumPy's array", "['t.py::test_a'\n 't.py::test_b[1, 2]']"],
  ["DuckDB's list", "[t.py::test_a, 't.py::test_b[1, 2]']"],
  ["PostgreSQL's array", '{t.py::test_a,"t.py::test_b[1, 2]"}'],
  ["R's vector", 'c("t.py::test_a", "t.py::test_b[1, 2]")'],
  ['lines', 't.py::test_a\r\n\r\nt.py::test_b[1, 2]'],
  ['semicolons', 't.py::test_a;t.py::test_b[1, 2]'],
  ['commas', 't.py::test_a, t.py::test_b[1, 2]'],
  ['spaces', 't.py::test_a t.py::test_b[1, 2]'],
])('tests are read from %s', (_, text) => expect(read('tests', text)).toEqual(TESTS));

test.each([
  ['tests', '[]', []],
  ['tests', String.raw`["t.py::a[it's]", 't.py::a[\xe9\\n\u2028]']`, ["t.py::a[it's]", 't.py::a[é\\n\u2028]']],
  ['tests', 'test_a (t.Counts)', ['test_a (t.Counts)']],
  ['tests', 'test_a (t.Counts), test_b (t.Counts)', ['test_a (t.Counts)', 'test_b (t.Counts)']],
  ['tests', 'my tests/t.py::test_a', ['my tests/t.py::test_a']],
  ['paths', "['a.py', 'my docs/b.md']", ['a.py', 'my docs/b.md']],
  ['paths', 'a.py; my docs/b.md', ['a.py', 'my docs/b.md']],
  ['paths', 'notes, old/a.py', ['notes, old/a.py']],
  ['paths', '[slug]/page.py', ['[slug]/page.py']],
  ['commits', 'abc1234 def5678|0123abc', ['abc1234', 'def5678', '0123abc']],
  ['commits', '[abc1234 def5678]', ['abc1234', 'def5678']],
  ['commits', "'abc1234'; 'def5678'", ['abc1234', 'def5678']],
  ['commits', '[1234567, 1234e56]', ['1234567', '1234e56']],
])('the role %s, given as %s, has the items %j', (role, text, items) => expect(read(role, text)).toEqual(items));

test.each(['a/x.py, b/y.py', "('a/x.py', 'b/y.py')", '{a/x.py,b/y.py}'])(
  'a licence is sought for each path of %s',
  (paths) => expect(locationsOf({ paths })).toEqual(['a/', 'b/']),
);
