import { describe, expect, test } from 'vitest';
import { GoFile } from '../../../../../src/benchmark/languages/go/code/parse.ts';
import { goCode } from '../../../../../src/benchmark/languages/go/code/reader.ts';
import { hasError } from '../../../../../src/benchmark/languages/syntax/tree.ts';
import { GAP } from '../../../../../src/benchmark/run/source-reader.ts';

const METHOD =
  '// Len counts.\n//\n// It is never negative.\n//\n//go:noinline\nfunc (s *Set[T]) Len() int {\n\treturn 1\n}\n';
const FILE = `package set\n\nimport (\n\t"os"\n)\n\ntype Set[T any] struct {\n\tn int\n}\n\n// Apart.\n\n${METHOD}\nfunc New() {}\n`;
const edited = (...edits) => ({ before: FILE, after: edits.reduce((text, [a, b]) => text.replace(a, b), FILE) });
const FIX = ['return 1', 'return 2'];

test.each(['ok := true\n\t*p = 1', 'for range 3 {\n\t}'])('the parser accepts %j', (code) => {
  const { root } = new GoFile(`package a\nfunc f() {\n\t${code}\n\tg()\n}\n`);
  expect(hasError(root)).toBe(false);
  expect(root.lastChild?.lastChild?.getChildren('Statement')).toHaveLength(code.startsWith('ok') ? 3 : 2);
});

describe('compare', () => {
  test('gives the one changed method, with its doc comment', () => {
    expect(goCode.compare(edited(FIX)).onlyFunction).toEqual({
      name: 'Set.Len',
      before: METHOD,
      after: METHOD.replace('1', '2'),
      documentation: 'Len counts.\n\nIt is never negative.',
    });
  });

  test('keeps Windows line ends in the code, and not in the documentation', () => {
    const [before, after] = Object.values(edited(FIX)).map((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect(goCode.compare({ before, after } as never).onlyFunction).toMatchObject({
      before: METHOD.replaceAll('\n', '\r\n'),
      documentation: 'Len counts.\n\nIt is never negative.',
    });
  });

  test.each([
    ['a type', ['n int', 'n uint'], ['Set', 'Set.Len']],
    ['another function', ['New() {}', 'New() { a() }'], ['Set.Len', 'New']],
    ['an import that it needs', [/"os"(.*)return 2/s, '"os"\n\t"math"$1return math.MaxInt'], ['', 'Set.Len']],
    ['code that the parser rejects', ['func New() {}', 'func New( {}'], ['']],
  ])('gives no function with a change to %s', (_, edit, names) => {
    const { units, onlyFunction } = goCode.compare(edited(FIX, edit));
    expect([units.map(({ name }) => name), onlyFunction]).toEqual([names, undefined]);
  });
});

test.each([
  ['a comment', 'var a = 1 // one', '/* uno\n */\nvar a = 1', true],
  ['the version', 'const Version = "v1.2.0"', 'const Version = "v1.3.0-dev"', true],
  ['another version', 'const MinVersion = "1.2"', 'const MinVersion = "1.3"', false],
  ['slashes in a string', 'var a = `\n// x\n`', 'var a = `\n// y\n`', false],
  ['a directive', '//go:embed a\nvar a string', '//go:embed b\nvar a string', false],
  ['an old build constraint', '// +build a', '// +build b', false],
  ['C code', '// #define A 1\n// int b;\nimport "C"', '// #define A 2\n// int b;\nimport "C"', false],
  ['a comment in a file that the parser rejects', 'func ( // a', 'func ( // b', false],
])('whether a change to %s leaves the same code', (_, before, after, isSame) => {
  expect(goCode.isSameCode({ before: `package a\n${before}\n`, after: `package a\n${after}\n` })).toBe(isSame);
});

test('the lines of a body start at its first statement', () => {
  expect(goCode.bodyLines(FILE, 'Set.Len')).toEqual([{ first: 19, last: 20 }]);
});

test('a commented copy changes no code', () => {
  const { before, after } = edited(FIX);
  const copy = goCode.withCommentedCopy(before, after);
  expect(copy).toContain('int {\n// func (s *Set[T]) Len() int {\n// \treturn 2\n// }\n\treturn 1');
  expect(goCode.isSameCode({ before, after: copy })).toBe(true);
});

describe('a fragment', () => {
  test('has the fixed parts of its strings, but not of imports, tags or comments', () => {
    const lines = [
      '\t"net/http/httptest"',
      GAP,
      ' * it\'s "old"\n */\n\tA int `json:"a"`\n\tf(\'"\', "no %q " +\n"here") // "x"',
    ];
    expect(goCode.readFragment(lines.join('')).strings).toEqual(['no ', ' here']);
  });

  test("has an error's wrapping in its logic, but not its wording", () => {
    const logic = (format) => goCode.readFragment(`return fmt.Errorf("${format}", err)`).logic;
    expect(logic('bad: %v')).toBe(logic('wrong: %v'));
    expect(logic('bad: %v')).not.toBe(logic('bad: %w'));
  });

  test('names what it defines and uses', () => {
    const fix = 'func (s *Set) Has() {\n\treturn x\n}\nfunc (s *Set) String() {}\nvar ErrFull = 1\n\tLimit int\n';
    expect(goCode.readFragment(fix).defined).toEqual(['Has', 'ErrFull', 'Limit']);
    expect(goCode.readFragment('\ts := Set{Limit: 1}\n\tif s.Has() == ErrFull {').used).toEqual([
      'Has',
      'Set',
      'Limit',
      'ErrFull',
    ]);
  });
});
