import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataset, record } from '../../../support/folder.ts';
import { SCANNER_RUNS } from '../../../support/search.ts';

const numRuns = SCANNER_RUNS / 5;
const timeout = Math.max(120_000, 5000 * numRuns);
const { constantFrom: oneOf, array, tuple, nat } = fc;

const RECORDS = [1, 2, 3, 4, 5, 6, 2].map((id) => record(id, { repo: `acme/p${id % 3}` }));
const respaced = (line) => line.replaceAll('":', '": ');
const EDITS = {
  move: (lines, at) => [...lines.toSpliced(at, 1), lines[at]],
  delete: (lines, at) => lines.toSpliced(at, 1),
  edit: (lines, at) => lines.with(at, lines[at].replace('MIT', 'ISC')),
  respace: (lines, at) => lines.with(at, respaced(lines[at])),
  copy: (lines, at) => [...lines, lines[at]],
  add: (lines, at) => lines.toSpliced(at, 0, JSON.stringify(record(10 + at))),
};
const edits = array(tuple(oneOf(...Object.keys(EDITS)), nat()), { minLength: 1, maxLength: 4 });
const edited = (list) =>
  list.reduce(
    (lines, [name, at]) => EDITS[name](lines, at % lines.length),
    RECORDS.map((each) => JSON.stringify(each)),
  );

test.each([
  ['a.jsonl', (lines) => lines.join('\r\n')],
  ['a.json', (lines) => `[${lines.join(',\n')}]`],
])(
  '`appendOnly` and `diff` of %s give what they give when every record is parsed',
  { timeout },
  async (file, saved) => {
    const folder = dataset([], `corpus: ${file}\npromises: { appendOnly: true, unique: false }`, {
      [file]: saved(edited([])),
    });
    await folder.ok('build');
    folder.commit();
    const outcome = async (isPlain) => {
      folder.countOptions = { isPlain };
      return { check: (await folder.json('check')).findings, diff: await folder.json('diff', 'HEAD') };
    };
    let violations = 0;
    await fc.assert(
      fc.asyncProperty(edits, async (list) => {
        folder.write({ [file]: saved(edited(list)) });
        const plain = await outcome(true);
        expect(await outcome(false)).toEqual(plain);
        violations += plain.check.filter(({ code }) => code === 'not-append-only').length;
      }),
      { numRuns },
    );
    expect(violations).toBeGreaterThan(numRuns / 4);
  },
);

test('withholding and restoring in any order keeps every other byte in its place', { timeout }, async () => {
  const line = fc.oneof(nat(3), nat(3), nat(3), oneOf('', ' '));
  const files = tuple(array(line, { maxLength: 12 }), oneOf('\n', '\r\n', '\r')).map(([projects, end]) =>
    [0, 1, 2, 3, ...projects].map(
      (each, id) => (typeof each === 'number' ? JSON.stringify(record(id, { repo: `acme/p${each}` })) : each) + end,
    ),
  );
  const order = fc.shuffledSubarray(['acme/p0', 'acme/p1', 'acme/p2'], { minLength: 3 });
  await fc.assert(
    fc.asyncProperty(files, order, order, async (lines, leaving, returning) => {
      const folder = dataset(lines.join(''), 'outputs: { datasheet: false, attribution: false }');
      const withheld = new Set();
      for (const [index, project] of [...leaving, ...returning].entries()) {
        await folder.ok('withhold', '--project', project, ...(index < 3 ? [] : ['--restore']));
        withheld[index < 3 ? 'add' : 'delete'](project);
        const staying = lines.filter((text) => ![...withheld].some((name) => text.includes(name)));
        expect(folder.read('oracles.jsonl')).toBe(staying.join(''));
      }
    }),
    { numRuns },
  );
});
