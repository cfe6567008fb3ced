import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withListItem, withMapEntries } from '../../../src/dataset/config/edit.ts';
import { editYaml } from '../../../src/dataset/config/edit-yaml.ts';

/** A line that writing the document afresh would change. */
const OTHER = 'other:   [1,2] # Ours\n';

test.each([
  ['a new key', 'a:\n    b: 1 # One\n', ['a', 'c'], [2], 'a:\n    b: 1 # One\n    c:\n      - 2\n'],
  ['a key that has a value', 'a:\n- 1\n# Next\n', ['a'], 'x', 'a: x\n# Next\n'],
  ['a key that has none', 'a: # Why\n', ['a'], ['x'], 'a: # Why\n  - x\n'],
  ['the first item of a list', 'a: [] # Why\n', ['a', 0], 'x', 'a: # Why\n  - x\n'],
  ['deleting a key', 'a:\n  b: 1\n# Next\n', ['a'], undefined, '# Next\n'],
  ['deleting the only item', 'a: # Why\n  - x # X\n', ['a', 0], undefined, 'a: [] # Why\n'],
])('%s leaves the other lines as they are', (_, before, path, value, after) => {
  expect(editYaml(before + OTHER, { path, value })).toBe(after + OTHER);
});

test.each([
  ['after an end marker', 'a: 1 # Ours\n...\n', ['b'], 2, { a: 1, b: 2 }],
  ['in braces', 'a: { b: 1 } # Ours\n', ['a', 'c'], 2, { a: { b: 1, c: 2 } }],
  ['beside a dash', 'a: # Ours\n- b: 1\n  c: 2\n', ['a', 0, 'b'], undefined, { a: [{ c: 2 }] }],
])('an edit %s keeps the data and the comments', (_, before, path, value, data) => {
  const after = editYaml(before, { path, value });
  expect(parse(after)).toEqual(data);
  expect(after).toContain('# Ours');
});

test('a list or a map that is an alias keeps what it had', () => {
  expect(parse(withListItem('a: &a [x]\nb: *a\n', 'b', 'y'))).toEqual({ a: ['x'], b: ['x', 'y'] });
  expect(parse(withMapEntries('a: &a { x: 1 }\nb: *a\n', 'b', { y: 2 }))).toEqual({ a: { x: 1 }, b: { x: 1, y: 2 } });
});
