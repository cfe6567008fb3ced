import { expect, test } from 'vitest';
import { mutationRules } from '../../../../../src/benchmark/languages/go/code/mutation-rules.ts';
import { mutantsBy } from '../../../../support/mutants.ts';

const { undone, changed } = mutantsBy(mutationRules);
const body = (...lines) => `func f(x int) error {\n${lines.map((line) => `\t${line}\n`).join('')}}\n`;
const file = (...parts) => ['package a\n', ...parts].join('\n');
const f = (...lines) => file(body(...lines));

test.each([
  ['a guard', f('return g(x)'), f('if x < 0 {', '\treturn nil', '}', 'return g(x)')],
  ['a condition', f('if x > 0 {', '\ta()', '}'), f('if x >= 0 {', '\ta()', '}')],
  ['a branch', f('if a {', '\tb()', '}'), f('if a {', '\tb()', '} else if c {', '\td()', '}')],
  ['a case', f('switch x {', 'case 2:', '\tb()', '}'), f('switch x {', 'case 1:', '\ta()', 'case 2:', '\tb()', '}')],
  ["a case's values", f('switch x {', 'case 1:', '\ta()', '}'), f('switch x {', 'case 1, 2:', '\ta()', '}')],
  ['a line of a closure', f('go func() {', '\ta()', '}()'), f('go func() {', '\ta()', '\tb()', '}()')],
  ['a tag', file('type T struct {\n\tA int\n}\n'), file('type T struct {\n\tA int `json:"a"`\n}\n')],
  [
    'a call, with its import',
    file('import (\n\t"os"\n)\n', body('os.A()')),
    file('import (\n\t"os"\n\t"example.com/go-yaml/v2"\n)\n', body('os.A()', 'yaml.B()')),
  ],
  ['a call, with the import that it had', file('import "os"\n', body('return os.A(x)')), f('return b(x)')],
])('%s is undone to the old code', (_, before, after) => expect(undone(before, after)).toEqual([before]));

test('a variable that a mutant no longer reads is kept in use, and its declaration is no part', () => {
  const after = f('n, err := g()', 'err = h(x)', 'a(x, n)', 'return err');
  expect(undone(f('err = h(x)', 'a(x)', 'return err'), after)).toEqual([
    f('n, err := g()', '_ = n', 'err = h(x)', 'a(x)', 'return err'),
  ]);
});

test('a variable is not kept in use by another of its name', () => {
  const inner = ['if n := h(); n > 0 {', '\tb()', '}'];
  expect(undone(f(...inner), f('n := g()', ...inner, 'a(n)'))).toEqual([f('n := g()', '_ = n', ...inner)]);
});

test('a method is matched by its type too', () => {
  const method = (type, value) => `func (${type}) N() int {\n\treturn ${value}\n}\n`;
  const after = file(method('A', 'a'), method('B', 'b + 1'));
  expect(undone(file(method('B', 'b')), after).at(-1)).toBe(file(method('A', 'a'), method('B', 'b')));
});

test.each([
  ['layout and comments', f('a(1, "b")'), f('a( // c', '\t(1),', '\t`b`,', ')')],
  ['a renamed variable', f('a := g()', 'return h(a)'), f('b := g()', 'return h(b)')],
  ['the version', file('const Version = "1.0"\n'), file('const Version = "1.1"\n')],
  ['a check for the compiler', file(''), file('var _ io.Reader = (*T)(nil)\n')],
])('a change to %s makes no mutant', (_, before, after) => {
  expect([...undone(before, after), ...changed(before, after)]).toEqual([]);
});

test('small changes keep to what the types allow', () => {
  const guard = (condition, error, use = []) =>
    f(`if ok := g(s + "a b"); ${condition} {`, ...use, `\treturn ${error}`, '}');
  expect(changed(f(), guard('ok', 'ErrBad'))).toEqual([
    guard('!(ok)', 'ErrBad'),
    guard('true', 'ErrBad', ['\t_ = ok']),
    guard('ok', 'nil'),
  ]);
  expect(changed(f(), f('for range n {', '\tx = false', '}'))).toEqual([f('for range n {', '\tx = true', '}')]);
});
