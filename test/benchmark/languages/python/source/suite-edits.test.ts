import { expect, test } from 'vitest';
import { pythonSource } from '../../../../../src/benchmark/languages/python/source/reader.ts';

test('removes tests with their decorators, and leaves no gap and no empty class', () => {
  const method = (name) => `    @mark\n    def ${name}(self):\n        assert 1\n`;
  const text = `import a\n\n\ndef test_a():\n    pass\n\n\ndef test_b():\n    pass\n\n\nclass A:\n${method('test_a')}\n${method('test_b')}\n\nclass B:\n${method('test_a')}\n${method('test_b')}`;
  expect(pythonSource.withoutTests(text, ['test_a', 'test_b', 'A.test_a', 'A.test_b', 'B.test_b'])).toBe(
    `import a\n\n\nclass A:\n    pass\n\n\nclass B:\n${method('test_a')}`,
  );
});

test('adds another version as comments, within the function that differs', () => {
  const text = (value) => `def f():\n    """a\n    b"""\n    return ${value}\ndef g(): return ${value}`;
  expect(pythonSource.withCommentedCopy(text(1), text(0))).toBe(
    'def f():\n# def f():\n#     """a\n#     b"""\n#     return 0\n# \n    """a\n    b"""\n    return 1\ndef g(): return 1\n' +
      '# def f():\n#     """a\n#     b"""\n#     return 0\n# def g(): return 0\n',
  );
});

test("finds the lines of a function's body", () => {
  const text =
    'class A:\r\n    @d\r\n    def f(\r\n        a,\r\n    ):\r\n        b = 1\r\n        return b\r\n\r\n    c = 2\r\n';
  expect(pythonSource.bodyLines(text, 'A.f')).toEqual([{ first: 6, last: 7 }]);
});
