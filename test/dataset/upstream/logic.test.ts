import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogicReader, linesOf } from '../../../src/dataset/upstream/logic.ts';

const LINES = [
  'def f():',
  '    """About:',
  '"""',
  "  r'''",
  'x = 1  # one',
  'y = 2 ',
  '# note',
  'import a',
  '',
  '',
  '\r',
];

function wholeLogic(text) {
  const lines = text.replace(/(^|:\s*\n)[ \t]*[ru]?("""|''')[\s\S]*?\2/g, '$1').split('\n');
  const kept = lines.filter((line) => !/^\s*($|#|import )/.test(line));
  return ['<start>', ...kept.map((line) => line.split('  # ')[0].trimEnd()), '<end>'];
}

test('a file has the logic that it has when read whole, whatever was read before', () => {
  const reader = new LogicReader();
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' }), (lines) => {
      // Each start of a file has its paragraphs, and may end inside one of its docstrings.
      for (let length = 0; length <= lines.length; length++) {
        const text = lines.slice(0, length).join('\n');
        expect(linesOf(reader.read(Buffer.from(text))).map((line) => reader.textOf(line))).toEqual(wholeLogic(text));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('lines stay apart when one character is too few to number them', () => {
  const reader = new LogicReader();
  const lines = Array.from({ length: 70_000 }, (_, index) => `x = ${index}`);
  const logic = linesOf(reader.read(Buffer.from(lines.join('\n')))).slice(1, -1);
  expect(logic.map((line) => reader.textOf(line)).join()).toBe(lines.join());
});
