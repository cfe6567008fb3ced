import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dataset, Folder, jsonLines, NO_TEXTS, record } from '../../support/folder.ts';

const comment = (kind, size, tags = []) => ({ kind, size, tags });
const RECORDS = [
  record(1, {
    comments: [comment('bug', 1, ['a', 'b']), comment('bug', 2, ['a']), comment('bug', 9), comment('style', 4)],
  }),
  record(2, { comments: [comment('style', 6, ['b']), comment('speed', 3), comment(null, 5), comment('bug', 9)] }),
  record(3, { comments: [comment('style', 2)], repo: 'b/y' }),
  record(4, { comments: [comment('bug', 7)] }),
  record(5, { comments: null }),
];
const configured = (entry, more = '', files = {}) =>
  dataset(RECORDS, `custom:\n  it: { each: record.comments, ${entry} }\n${more}`, files);
const counts = (records, allRecords, items, allItems) => ({
  records,
  share: records / allRecords,
  items,
  itemShare: items / allItems,
});
const KINDS = `by: item.kind, custom: { big: { count: item.size > 3 }, size: { stats: item.size },
    tags: { each: item.tags, by: item } }`;

describe('a figure with `each`', () => {
  test.each([
    ['', counts(4, 5, 10, 10)],
    ['count: true', counts(4, 5, 10, 10)],
    ['count: item.size > 6', counts(3, 5, 3, 10)],
    ['where: \'item.size == 2 && role.project == "b/y"\'', counts(1, 5, 1, 10)],
    ['stats: item.size', expect.objectContaining({ min: 1, max: 9, total: 48, mean: 4.8 })],
    ['distinct: item.kind', 3],
    ['values: item.tags', ['a', 'b']],
    [
      'by: item.kind',
      [
        { value: 'bug', ...counts(3, 5, 5, 10) },
        { value: 'style', ...counts(3, 5, 3, 10) },
        { value: 'speed', ...counts(1, 5, 1, 10) },
      ],
    ],
    [
      'by: item.kind, where: "item.size < 3"',
      [
        { value: 'bug', ...counts(1, 5, 2, 10) },
        { value: 'style', ...counts(1, 5, 1, 10) },
      ],
    ],
  ])('{ %s }', async (entry, expected) => {
    expect((await configured(entry).json('figures')).custom.it).toEqual(expected);
  });

  test("gives nested figures only their row's items", async () => {
    const values =
      'perRecord: { value: items / records }, small: { value: items + custom.size.total, where: item.size < 3 },';
    const { stdout } = await configured(KINDS.replace('big:', `${values} big:`)).ok('figures', '--json');
    const [bug] = JSON.parse(stdout).custom.it;
    expect(bug).toMatchObject({
      big: counts(3, 3, 3, 5),
      size: { total: 28 },
      perRecord: 5 / 3,
      small: 2 + 3,
      tags: [
        { value: 'a', ...counts(1, 3, 2, 3) },
        { value: 'b', ...counts(1, 3, 1, 3) },
      ],
    });
  });

  test('reads a list from a CSV cell', async () => {
    const folder = new Folder({
      'a.csv': 'id,tags\n1,"[""x"",""x"",""y""]"\n2,\n',
      'datasheet.yaml': 'corpus: a.csv\ncustom:\n  it: { each: record.tags }\n',
    });
    expect((await folder.json('figures')).custom.it).toEqual(counts(1, 2, 3, 3));
  });

  test.each([
    ['{ each: record.repo }', 'oracles.jsonl', 1, /must give a list, and gave "acme\/widget"\. Correct the record/],
    ['{ each: "record.comments[0]" }', 'oracles.jsonl', 1, /gave an object\. Name a list/],
    ['{ each: record.zzz }', 'oracles.jsonl', 1, /has\(X\.zzz\) \? X\.zzz : \[\]/],
    ['{ each: record.comments, by: item.knd }', 'oracles.jsonl', 1, /Did you mean .kind/],
    ['{ by: item.kind }', 'datasheet.yaml', 4, /no `item`\. Only a custom figure that names a list with `each`/],
    ['{ each: item.tags }', 'datasheet.yaml', 4, /no `item`/],
    ['{ each: record.comments, value: records }', 'datasheet.yaml', 4, /`each` beside `value`/],
    [
      '{ each: record.comments, by: item.kind, custom: { items: { count: true } } }',
      'datasheet.yaml',
      4,
      /another name/,
    ],
    [
      '{ each: record.comments, by: item.kind, custom: { n: { each: record.comments } } }',
      'datasheet.yaml',
      4,
      /Leave it out/,
    ],
  ])('refuses %s', async (entry, file, line, message) => {
    const failure = await dataset(RECORDS, `custom:\n  it: ${entry}\n`).failure('figures');
    expect(failure).toMatchObject({ file, line, message: expect.stringMatching(message) });
  });

  test('is the same in a release as when it was counted, and a check names what changed', async () => {
    const folder = configured(KINDS, '  byTag: { each: record.comments, by: item.tags }\n');
    await folder.ok('build');
    await folder.ok('release', 'v1');
    const { custom, releases } = await folder.json('figures');
    expect(releases.v1.custom).toEqual(custom);

    const { changes } = await folder
      .append(record(6, { comments: [comment('speed', 3), comment('speed', 3)] }))
      .json('check');
    expect(changes).toContainEqual({ figure: 'custom.it.speed.items', from: 1, to: 3 });
    expect(JSON.stringify(changes)).not.toContain('allItems');
  });

  test('is counted for a split, is null for a set without the list, and can be claimed', async () => {
    const folder = new Folder({
      'a.jsonl': RECORDS.slice(0, 1),
      'b.jsonl': RECORDS.slice(1),
      'c.jsonl': [record(9)],
      'datasheet.yaml': `${NO_TEXTS}corpus: { train: a.jsonl, test: b.jsonl }\nsets: { extra: { corpus: c.jsonl } }
custom: { it: { each: record.comments, count: item.kind == "bug" } }
claims: { most: { text: Most are bugs., when: custom.it.itemShare > 0.5 } }\n`,
    });
    const { splits, sets } = await folder.json('figures');
    expect([splits.test.custom.it, sets.extra.custom.it]).toEqual([counts(2, 4, 2, 6), null]);
    expect((await folder.run('build')).all).toContain('custom.it.itemShare is 0.5');
  });

  test('is explained by the records that have such an item', async () => {
    const { records, definition } = await configured(KINDS).json('explain', 'custom.it.style.big');
    expect(records.map(({ id }) => id)).toEqual(['r1', 'r2']);
    expect(definition).toContain('The items whose `item.kind` is style, for each `item` of `record.comments`.');
    expect((await configured(KINDS).ok('figures')).stdout).toMatch(/bug +5 items \(50\.0%\) in 3 records \(60\.0%\)/);
  });

  test('is the same by the fast path and on threads as by the simple one', async () => {
    const comments = fc.array(fc.tuple(fc.constantFrom('a', 'b', 7, '7', null), fc.nat(9), fc.subarray(['x', 'y'])));
    const records = fc
      .sample(comments, { seed: 1, numRuns: 200 })
      .map((list, id) => record(id, { comments: list.map((each) => comment(...each)) }));
    const folder = new Folder({
      'a.jsonl': jsonLines(records.slice(0, 100)),
      'b.json': JSON.stringify(records.slice(100)),
      'datasheet.yaml': `${NO_TEXTS}corpus: [a.jsonl, b.json]\ncustom:\n  it: { each: record.comments, ${KINDS} }\n`,
    });
    const results = [];
    for (const options of [{ isPlain: true }, { threads: 1 }, { threads: 2 }]) {
      folder.countOptions = options;
      results.push((await folder.json('figures', '--no-cache')).custom);
    }
    expect(results[0].it.map(({ value }) => value).sort()).toEqual(['7', 'a', 'b']);
    expect(results.slice(1)).toEqual([results[0], results[0]]);
  });
});

describe('a template', () => {
  const folderWith = (template, entry = KINDS) =>
    configured(entry, 'embed: [README.md]\noutputs: { latex: true }\n', {
      'README.md': `<!-- datasheet ${template} -->\n<!-- /datasheet -->\n`,
    });
  const printed = async (...args) => {
    const folder = folderWith(...args);
    await folder.ok('build');
    const lines = folder.read('README.md').split('\n');
    return lines
      .filter((line) => /^[^<]/.test(line) && !line.startsWith('| --'))
      .map((line) => line.replace(/ +/g, ' '));
  };

  test('prints a table of items, whose total counts each record once', async () => {
    expect(await printed('{{table custom.it total=true}}')).toEqual([
      '| Value | Items | Share of items | Records | big | size | a | b |',
      '| bug | 5 | 50% | 3 | 3 | 28 | 2 | 1 |',
      '| style | 3 | 30% | 3 | 2 | 12 | 0 | 1 |',
      '| speed | 1 | 10% | 1 | 0 | 3 | 0 | 0 |',
      '| Total | 9 | 90% | 4 | 5 | 43 | 2 | 2 |',
      'A record may have items in several rows, and the total counts it once.',
    ]);
  });

  test('gives the rest its items, and its records only where they are known', async () => {
    const template = '{{table custom.it limit=2 rest="Other" total=true}}';
    expect((await printed(template, 'by: item.kind')).slice(3, 5)).toEqual([
      '| Other | 2 | 20% | |',
      '| Total | 10 | 100% | |',
    ]);
    expect((await printed(template, 'by: \'item.kind == null ? "bug" : item.kind\'')).slice(3, 5)).toEqual([
      '| Other | 1 | 10% | 1 |',
      '| Total | 10 | 100% | 4 |',
    ]);
  });

  test('totals a nested share of items, and no nested records that overlap', async () => {
    const columns = '(column "A" "tags.a.itemShare") (column "B" "big.records")';
    expect((await printed(`{{table custom.it ${columns} total=true}}`)).at(-1)).toBe('| Total | 50% | |');
  });

  test('counts an item that is in several rows once', async () => {
    expect((await printed('{{table custom.it total=true}}', 'by: item.tags')).slice(-2)).toEqual([
      '| Total | 3 | 30% | 2 |',
      'The rows overlap: an item may be in several, and the total counts it once.',
    ]);
  });

  test('must say whether it means items or records, as must a paper', async () => {
    expect((await folderWith('{{number custom.it.bug}}').failure('build')).message).toContain(
      'Add `.items` or `.records`',
    );
    const folder = folderWith('{{percent custom.it.style.itemShare}}');
    await folder.ok('build');
    expect(folder.read('README.md')).toContain('30%');
    const tex = folder.read('figures.tex');
    expect(tex).toContain('\\DSgroup{[custom][it][style]}');
    expect(tex).toContain('\\DScount{[custom][it][style][items]}{3}');
    expect(tex).toMatch(/\\DSdecimal\{\[custom\]\[it\]\[style\]\[itemShare\]\}.*\{30\\%\}/);
    expect(tex).toContain('Items & Share of items & Records');
  });
});
