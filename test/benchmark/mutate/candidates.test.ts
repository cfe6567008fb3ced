import { describe, expect, test } from 'vitest';
import { mutationRules } from '../../../src/benchmark/languages/python/source/mutation-rules.ts';
import { chooseMutants } from '../../../src/benchmark/mutate/choose-mutants.ts';
import { candidatesOf } from '../../../src/benchmark/mutate/make/candidates.ts';
import { mutantsBy } from '../../support/mutants.ts';

const { undone, changed } = mutantsBy(mutationRules);

/** A function with these lines as its body. */
const f = (...lines) => `def f(x):\n${lines.map((line) => `    ${line}\n`).join('')}`;

describe('a fix of one part is undone to the old code', () => {
  test.each([
    ['a changed statement', f('a()', 'return x'), f('a()', 'return g(x)')],
    ['a statement of another kind', f('return 1'), f('raise E')],
    ['an added statement', f('a()'), f('a()', 'b()')],
    ['an added guard', f('return x'), f('if not x:', '    raise E', 'return x')],
    ['a deleted statement', f('a()', 'b()', 'c()'), f('a()', 'c()')],
    ['a deleted last statement', f('a()', 'b()'), f('a()')],
    ['a moved statement', f('a()', 'b()', 'c()'), f('b()', 'c()', 'a()')],
    ['a statement moved out of a loop', f('for y in x:', '    a()', '    b()'), f('for y in x:', '    a()', 'b()')],
    ['a changed condition', f('if x > 0:', '    a()', '    b()'), f('if x >= 0:', '    a()', '    b()')],
    ['a changed `except`', f('try:', '    a()', 'except A:', '    b()'), f('try:', '    a()', 'except B:', '    b()')],
    ['an added `elif`', f('if x:', '    a()'), f('if x:', '    a()', 'elif y:', '    b()')],
    ['an added first branch', f('if x:', '    a()'), f('if y:', '    b()', 'elif x:', '    a()')],
    ['a deleted first branch', f('if y:', '    b()', 'elif x:', '    a()'), f('if x:', '    a()')],
    ['a deleted `else`', f('if x:', '    a()', 'else:', '    b()'), f('if x:', '    a()')],
    ['an `else` that mattered', f('if x:', '    a()', 'else:', '    b()'), f('if x:', '    a()', 'b()')],
    ['a new `if` around statements', f('a()', 'b()'), f('if x:', '    a()', '    b()')],
    [
      'a new `try` around an `if`',
      f('if x:', '    a()'),
      f('try:', '    if x:', '        a()', 'except E:', '    pass'),
    ],
    ['an `if` taken away', f('if x:', '    a()', '    b()'), f('a()', 'b()')],
    ['a wrapped string of several lines', f('a("""', '  b""")'), f('with x:', '    a("""', '  b""")')],
    ['a changed default', 'def f(x=1):\n    a()\n', 'def f(x=2):\n    a()\n'],
    ['an added decorator', f('a()'), `@cache\n${f('a()')}`],
    ['a trailing comma that made a tuple', 'x = a,\n', 'x = a\n'],
    ['parentheses that matter', 'x = a + b * c\n', 'x = (a + b) * c\n'],
    ['a missing import', `import re\n${f('os.a(re)')}`, `import re\nimport os\n${f('os.a(re)')}`],
    ['a change that left an import unused', `import os\n${f('return os.a(x)')}`, f('return b(x)')],
    ['a change that left a variable unused', f('y = a()', 'b()', 'return y + x'), f('b()', 'return 2 + x')],
    [
      'Windows line ends',
      f('a()', 'b()').replaceAll('\n', '\r\n'),
      f('if x:', '    a()', '    b()').replaceAll('\n', '\r\n'),
    ],
    ['a byte-order mark and no last line end', '\uFEFFx = 1', '\uFEFFx = 2'],
  ])('%s', (_, before, after) => expect(undone(before, after)).toEqual([before]));
});

test('each part is undone on its own', () => {
  expect(undone(f('a(1)', 'c()', 'b(1)'), f('a(2)', 'c()', 'b(2)'))).toEqual([
    f('a(1)', 'c()', 'b(2)'),
    f('a(2)', 'c()', 'b(1)'),
  ]);
});

test('a new function is removed whole, and a statement at a time', () => {
  expect(undone('x = 1\n', `x = 1\n${f('a()', 'b()')}`)).toEqual([
    'x = 1\n',
    `x = 1\n${f('b()')}`,
    `x = 1\n${f('a()')}`,
  ]);
});

describe('a deleted definition', () => {
  const [kept, override, helper] = [
    'class A(B):\n    x = 1\n',
    '    def n(s):\n        s.h()\n',
    '    def h(s):\n        a()\n',
  ];

  test('is a part if the fix has no other, unless it only served other deleted code', () => {
    expect(undone(`import m\n${kept}${override}${helper}`, kept)).toEqual([kept + override]);
    expect(undone(`${kept}    y = 2\n`, kept)).toEqual([`${kept}    y = 2\n`]);
  });

  test('is taken for dead code beside a part in any file', () => {
    const files = [
      { path: 'a', before: `Y = 1\n${kept}${override}`, after: kept },
      { path: 'b', before: f('a()'), after: f('b()') },
    ];
    expect(candidatesOf(files, mutationRules).map(({ diff }) => diff()?.split('\n')[0])).toEqual(['--- a/b']);
  });
});

test('a diff leaves out the context that has an email address, or else there is none', () => {
  const diffOf = (...between) => {
    const [before, after] = ['a()', 'b()'].map((last) => f('# ann@gmail.com', ...between, last));
    return candidatesOf([{ path: 'm', before, after }], mutationRules)[0].diff();
  };
  expect(diffOf('c()')).toMatch(/@@\n {5}c\(\)\n- {4}b\(\)\n\+ {4}a\(\)\n$/);
  expect(diffOf()).toBeUndefined();
});

test('a block that loses its only statement gets an empty one', () => {
  expect(undone(f('"Doc."'), f('a()'))).toEqual([f('pass')]);
});

describe('a change that cannot alter behaviour makes no mutant', () => {
  test.each([
    ['docstrings and comments', f('"Old."', 'return 1  # a'), f('"New."', '# b', 'return 1')],
    ['layout and quotes', f("return g(1, 'a', u'b c')"), f('return (', '    g(1, "a", "b " "c",)', ')')],
    ['annotations', 'def f(x):\n    y = 1\n', 'def f(x: int) -> int:\n    z: str\n    y: int = 1\n'],
    ['a cast and a narrowing', f('return x + 1'), f('assert x is not None', 'return t.cast(int, x) + 1')],
    ['an import for annotations', f('a()'), 'from m import T\ndef f(x: T):\n    a()\n'],
    ['a type alias', f('a()'), 'T = Union[int, str]\ndef f(x: T):\n    a()\n'],
    ['TYPE_CHECKING', f('a()'), `from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import m\n${f('a()')}`],
    ['imports sorted or dropped', `from m import b, a, c\n${f('a(b)')}`, `from m import a, b\n${f('a(b)')}`],
    ['a version number', '__version__ = "1.0"\n', '__version__ = "1.1"\n'],
    ['a renamed variable', f('a = g(1)', 'return a + 1'), f('total = g(1)', 'return total + 1')],
    ['a moved function', `def g():\n    b()\n${f('a()')}`, `${f('a()')}def g():\n    b()\n`],
    ['a needless `else`', f('if x:', '    return 1', 'else:', '    return 2'), f('if x:', '    return 1', 'return 2')],
    [
      'an added `else`',
      f('if x:', '    raise E', 'a()', 'b()'),
      f('if x:', '    raise E', 'else:', '    a()', '    b()'),
    ],
    ['a last `return None`', f('a()'), f('a()', 'return None')],
  ])('%s', (_, before, after) => expect([...undone(before, after), ...changed(before, after)]).toEqual([]));
});

test('small changes are to an operator, a constant, a condition or a returned value that the fix touched', () => {
  const fixed = (condition, value = 'x') => f('y = 1 + 2', `if ${condition}:`, `    return ${value}`, 'return 3');
  expect(changed(f('y = 1 + 2', 'return 3'), fixed('x is not 0'))).toEqual([
    fixed('not (x is not 0)'),
    fixed('True'),
    fixed('x is 0'),
    fixed('x is not 1'),
    fixed('x is not 0', 'None'),
  ]);
});

test('only the changed line of a long statement is changed, and no message', () => {
  const table = (b, message) => `T = [\n    1,\n    ${b},\n    "${message}",\n]\n`;
  expect(changed(table(2, 'old words'), table(5, 'new words'))).toEqual([table(6, 'new words')]);
});

test("what the commit changes besides the record's own code is not mutated", () => {
  const file = (a, b) => `def a():\n    g(${a})\n\ndef b():\n    g(${b})\n`;
  const versions = [file(1, 1), file(5, 5), file(5, 1)] as const;
  expect([...undone(...versions), ...changed(...versions)]).toEqual([file(1, 5), file(6, 5)]);
});

describe('the choice', () => {
  const candidates = [...'AB0123456789'].map((name) => ({
    kind: /\d/.test(name) ? 'constant' : 'undone',
    diff: () => name,
  }));
  const choose = async (count, refused = '') =>
    (await chooseMutants(candidates, count, async ({ diff }) => (refused.includes(diff()) ? undefined : diff()))).join(
      '',
    );

  test('has the undone parts, and then evenly spaced others', async () => {
    expect([await choose(1), await choose(7), await choose(99)]).toEqual(['B', 'AB13579', 'AB0123456789']);
  });

  test('replaces one that cannot be used by the next', async () => {
    expect([await choose(4, '23'), await choose(3, 'A'), await choose(3, '56789')]).toEqual(['AB47', 'B27', 'AB0']);
  });
});
