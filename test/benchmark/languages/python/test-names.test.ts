import { expect, test } from 'vitest';
import { fileOfTest, idOfTest } from '../../../../src/benchmark/languages/python/test-names.ts';

const FILES = ['README.rst', 'suite/auth/__init__.py', 'suite/auth/tests.py', 'tests/__init__.py', 'tests/test_a.py'];
const ID = 'tests/test_a.py::Counts::test_a';

test.each([
  [ID, ID],
  ['test_a (tests.test_a.Counts)', ID],
  ['test_a (tests.test_a.Counts.test_a)', ID],
  ['test_a (tests.test_a.Counts) (size=1)', ID],
  ['test_a (tests.test_a.Counts) [a case] ... ok', ID],
  ['test_a (test_a.Counts)', ID],
  ['tests.test_a.Counts.test_a', ID],
  ['tests/test_a.py::Counts::()::test_a', ID],
  ['tests.test_a:Counts.test_a', ID],
  ['tests/test_a.py:Counts.test_a', ID],
  ['tests.test_a.Counts::test_a', ID],
  ['./tests/test_a.py::Counts::test_a', ID],
  ['tests\\test_a.py::Counts::test_a', ID],
  ['tests.test_a.Counts', 'tests/test_a.py::Counts'],
  ['tests.test_a', 'tests/test_a.py'],
  ['test_a (tests.test_a)', 'tests/test_a.py::test_a'],
  ['tests.test_a.test_b[1.5-a::()\\n]', 'tests/test_a.py::test_b[1.5-a::()\\n]'],
  ['test_login (auth.tests.Login)', 'suite/auth/tests.py::Login::test_login'],
  ['test_a (tests.Counts)', 'tests/__init__.py::Counts::test_a'],
  ['test_a (__main__.Counts)', 'Counts::test_a'],
  ['Counts.test_a', 'Counts::test_a'],
  ['test_a', 'test_a'],
  ['README.rst::README.rst', 'README.rst::README.rst'],
  ['tests/test_a.py::test_b[f (a.b)]', 'tests/test_a.py::test_b[f (a.b)]'],
])('%s is the pytest id %s', (name, id) => expect(idOfTest(name, FILES)).toBe(id));

test.each([
  ['tests/test_a.py::Case::test_b[x::y]', 'tests/test_a.py'],
  ['tests/test_a.py', 'tests/test_a.py'],
  ['test_b', undefined],
  ['Case::test_b', undefined],
  ['test_b[a/b.py::c', undefined],
])('the file of %s is %s', (name, file) => expect(fileOfTest(name)).toBe(file));
