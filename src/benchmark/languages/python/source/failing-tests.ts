import { posix } from 'node:path';
import type { FailingTests } from '../../../run/source-reader.ts';

const PYTEST = '__import__("pytest")';

/** One statement for each way in which pytest is usually told of a failure. */
const PYTEST_FAILURES = [
  'assert len("a") == 2',
  'int("b")',
  `with ${PYTEST}.raises(ValueError): int("3")`,
  `with ${PYTEST}.raises(ValueError, match="other"): int("c")`,
  `with ${PYTEST}.warns(UserWarning): int("4")`,
  `assert 1.0 == ${PYTEST}.approx(2.0)`,
  `${PYTEST}.fail("d")`,
];

/** The same for unittest. A method that an old Python lacks fails too. */
const UNITTEST_FAILURES = [
  ...['Equal', 'AlmostEqual', 'Is', 'Greater', 'GreaterEqual'].map((check) => `self.assert${check}(1, 2)`),
  ...['NotEqual', 'IsNot', 'Less'].map((check) => `self.assert${check}(1, 1)`),
  ...['In', 'CountEqual', 'SequenceEqual', 'Regex'].map((check) => `self.assert${check}("a", "b")`),
  'self.assertLessEqual(2, 1)',
  'self.assertNotIn("a", "a")',
  'self.assertListEqual([1], [2])',
  'self.assertDictEqual({1: 1}, {})',
  'self.assertTrue(0)',
  'self.assertFalse(1)',
  'self.assertIsNone(1)',
  'self.assertIsNotNone(None)',
  'self.assertIsInstance(1, str)',
  'self.assertRaises(ValueError, int, "6")',
  'self.assertRaisesRegex(ValueError, "other", int, "e")',
  'self.assertWarns(UserWarning, int, "7")',
  'self.fail()',
  'with self.subTest(): int("f")',
];

const TESTS = [
  ...PYTEST_FAILURES.map((failure, index) => `def test_NAME_p${index}():\n    ${failure}\n`),
  'class TestNAME(__import__("unittest").TestCase):',
  ...UNITTEST_FAILURES.map((failure, index) => `    def test_NAME_u${index}(self):\n        ${failure}\n`),
].join('\n');

/** The tests go into a file of their own too, since a mark or a hook of the real file may keep them from running there. */
export function failingTests(path: string, text: string, name: string): FailingTests {
  const tests = TESTS.replaceAll('NAME', name);
  const files = new Map([
    [path, `${text}\n${tests}`],
    [posix.join(posix.dirname(path), `test_${name}.py`), tests],
  ]);
  return { files, names: Array.from(tests.matchAll(/def (\w+)/g), ([, test = '']) => test) };
}
