import fc from 'fast-check';
import remarkGfm from 'remark-gfm';
import remarkMath from 'remark-math';
import remarkStringify from 'remark-stringify';
import { unified } from 'unified';
import { expect, test } from 'vitest';
import { link, plain } from '../../../src/datasheet/render/markdown/inline.ts';
import { quickTable } from '../../../src/datasheet/render/markdown/quick-table.ts';
import { table } from '../../../src/datasheet/render/markdown/table.ts';

const writer = unified().use(remarkStringify).use(remarkMath).use(remarkGfm, { tablePipeAlign: false });
const write = (node) => writer.stringify({ type: 'root', children: [node] });

test('a table is written as remark would write it, and remark sees only the rows that need it', () => {
  const inert = fc.constantFrom(...'aZ1 ,./()+©—-', 'a_b', '1.', 'www');
  const unit = fc.oneof({ arbitrary: inert, weight: 15 }, fc.constantFrom(...'_*|[]<>\\`&#!:@$~=é', '\n'));
  const words = fc.string({ unit, maxLength: 5 });
  const phrase = fc.oneof(
    words.map(plain),
    words.map((value) => [{ type: 'text', value }]),
    fc.tuple(words, words).map(([path, label]) => link(`https://example.com/${path}`, label)),
    fc.constant([{ type: 'html', value: '<br>' }]),
  );
  const cell = fc.array(phrase, { minLength: 1, maxLength: 2 }).map((parts) => parts.flat());
  const rows = { all: 0, toRemark: 0 };
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), (items) => {
      const whole = table(
        items,
        [0, 1].map((column) => ({ title: 'A', isNumber: column === 1, cell: (item) => item[column] })),
      );
      const quick = quickTable(whole, (rest) => {
        rows.toRemark += rest.children.length - 1;
        return write(rest);
      });
      expect(write(quick)).toBe(write(whole));
      rows.all += items.length;
    }),
    { numRuns: 1000 },
  );
  expect(rows.toRemark).toBeLessThan(0.9 * rows.all);
});
