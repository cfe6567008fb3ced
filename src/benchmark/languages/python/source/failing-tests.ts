import { posix } from 'node:path';
import type { FailingTests } from '../../../run/source-reader.ts';

/** One test for each way in which pytest and unittest are usually told of a failure. */
const TESTS = `

def test_NAME_a():
    assert len("a") == 2


def test_NAME_b():
    int("b")


def test_NAME_c():
    with __import__("pytest").raises(ValueError):
        int("3")


class TestNAME(__import__("unittest").TestCase):
    def test_NAME_d(self):
        self.assertEqual(len("d"), 2)

    def test_NAME_e(self):
        self.assertTrue(len(""))

    def test_NAME_f(self):
        self.assertRaises(ValueError, int, "6")
`;

/** The tests go into a file of their own too, since a mark or a hook of the real file may keep them from running there. */
export function failingTests(path: string, text: string, name: string): FailingTests {
  const tests = TESTS.replaceAll('NAME', name);
  const files = new Map([
    [path, `${text}\n${tests}`],
    [posix.join(posix.dirname(path), `test_${name}.py`), tests],
  ]);
  return { files, names: Array.from(tests.matchAll(/def (\w+)/g), ([, test = '']) => test) };
}
