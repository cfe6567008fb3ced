import { expect, test } from 'vitest';
import { withoutCodeBlocks } from '../../../../src/benchmark/languages/syntax/code-blocks.ts';

test.each([
  ['a block of a doc comment', 'Adds.\n\nExample:\n\n\tAdd(1, 2)\n\n\t// 3\n\nIt wraps.', 'Adds.\n\nIt wraps.'],
  ['a block directly under prose', 'Adds.\n    n := Add(1, 2)\nIt wraps.', 'Adds.\n\nIt wraps.'],
  ['a tag, up to the next', 'Adds.\n@example\nadd(1, 2)\n\n3\n@returns the sum', 'Adds.\n\n@returns the sum'],
  ['a tag with a decorator in it', 'Adds.\n@example\n```ts\n@sum\nadd(1)\n```\n@since 2', 'Adds.\n\n@since 2'],
  ['a fenced block and its heading', 'Adds.\n\n**Example:**\n\n```js\nadd(1, 2)\n```', 'Adds.'],
])('%s is removed', (_, text, prose) => expect(withoutCodeBlocks(text, [])).toBe(prose));

test.each([
  ['a list', 'It calls:\n  - Open(name)\n  - Close()'],
  ['the rest of an item', 'Fix\n\n* stop calling\n  Close() twice'],
  ['the rest of a tag', 'Adds.\n@param a the first, as\n  parse(text) gives it'],
  ['indented prose', 'It says:\n\n    no such file'],
  ['fenced prose', 'It says:\n```\nno such file\n```'],
])('%s stays', (_, text) => expect(withoutCodeBlocks(text, [])).toBe(text));

test('a line that the source has only in an example is removed', () => {
  const source = '/**\n * Adds.\n * @example\n * add(1, 2) // 3\n */\nadd(x)\n';
  expect(withoutCodeBlocks('Adds.\nadd(1, 2) // 3\nadd(x)', [source])).toBe('Adds.\nadd(x)');
});
