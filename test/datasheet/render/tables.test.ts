import { describe, expect, test } from 'vitest';
import { Folder } from '../../support/folder.ts';

const RECORDS = [
  { domain: 'Web', tokens: 10, split: 'dev', source: 'crawl', tags: ['a', 'b'] },
  { domain: 'Web', tokens: 20, split: 'test', source: 'crawl', tags: ['a'] },
  { domain: 'Web', tokens: 60, split: 'test', source: 'blogs', tags: [] },
  { domain: 'Legal', tokens: 1500, split: 'test', source: 'acts', tags: [] },
  { domain: 'Legal', tokens: 2100, split: 'test', source: 'acts', tags: [] },
  { domain: 'News', tokens: 310, split: 'dev', source: 'crawl', tags: [] },
];
const NESTED = `
    custom:
      tokens: { stats: record.tokens }
      long: { count: record.tokens > 50 }
      split: { by: record.split }
      sources: { values: record.source }
      kinds: { distinct: record.source }`;
const CONFIG = `custom:
  domains:
    by: record.domain${NESTED}
  some:
    by: record.domain
    where: record.domain != "News"${NESTED}
  tags:
    by: record.tags${NESTED}
`;

const corpus = (records) => records.map((each, id) => `${JSON.stringify({ id, ...each })}\n`).join('');
const folderWith = (template, records = RECORDS) =>
  new Folder({
    'oracles.jsonl': corpus(records),
    'datasheet.yaml': `${CONFIG}embed: [README.md]\n`,
    'README.md': `<!-- datasheet ${template} -->\n<!-- /datasheet -->\n`,
  });
const linesOf = (folder) =>
  folder
    .read('README.md')
    .split('\n')
    .filter((line) => line.startsWith('|'))
    .map((line) => line.slice(1, -1).replace(/ +/g, ' ').replace(/-{2,}/g, '-').trim());

async function printed(template, records) {
  const folder = folderWith(template, records);
  await folder.ok('build');
  return linesOf(folder);
}
const body = async (template, records) => (await printed(template, records)).slice(2);

describe('columns', () => {
  test('have the given headings, order and formats', async () => {
    const template = `{{table custom.domains
      (column "Sources" "sources" as="code")
      (column (markdown "\`n\`") "tokens.total" as="compact" digits=2)
      (column "Of tokens" "tokens.total" as="share" digits=1)
      (column "Of records" "share")
      (column "Notes" (cells "legal" "see [the act](https://example.org)" "Total" "_all_" "Gone" "x"))
      title="*Domain*" sort="tokens.total" total=(markdown "**Total**")}}`;
    expect(await printed(template)).toEqual([
      '\\*Domain\\* | Sources | `n` | Of tokens | Of records | Notes',
      '- | - | -: | -: | -: | -',
      'Legal | `acts` | 3.60K | 90.0% | 33% | see [the act](https://example.org)',
      'News | `crawl` | 310 | 7.8% | 17% | —',
      'Web | `blogs`, `crawl` | 90 | 2.3% | 50% | —',
      '**Total** | | 4.00K | 100.0% | 100% | _all_',
    ]);
  });

  test('put the labels where "value" stands', async () => {
    const lines = await printed(
      '{{table custom.domains (column "N" "records") (column "D" "value" as="code") total=true}}',
    );
    expect(lines).toEqual(['N | D', '-: | -', '3 | `Web`', '2 | `Legal`', '1 | `News`', '6 | Total']);
  });

  test.each([
    ['"long"', '1 2 1 4'],
    ['"long" as="percent"', '33% 100% 100% 67%'],
    ['"split.[dev]"', '1 0 1 2'],
    ['"split.DEV.share"', '33% 0% 100% 33%'],
    ['"tokens.min"', '10 1,500 310 10'],
    ['"tokens.max"', '60 2,100 310 2,100'],
    ['"tokens.mean" digits=2', '30.00 1,800.00 310.00 666.67'],
    ['"tokens.median"', '20 1,800 310 '],
    ['"sources.length"', '2 1 1 '],
    ['"kinds"', '2 1 1 '],
  ])('read %s, and total it only if that is exact', async (source, expected) => {
    const lines = await body(`{{table custom.domains (column "X" ${source}) total=true}}`);
    expect(lines.map((line) => line.split('|')[1].trim()).join(' ')).toBe(expected);
  });

  test('tell apart nested rows that differ only in letter case', async () => {
    const records = [RECORDS[0], { ...RECORDS[3], split: 'DEV' }];
    const lines = await body('{{table custom.domains (column "X" "split.dev") total=true}}', records);
    expect(lines).toEqual(['Legal | 0', 'Web | 1', 'Total | 1']);
  });
});

describe('the rest and the total', () => {
  const COLUMNS =
    '(column "N" "records") (column "T" "tokens") (column "S" "tokens" as="share") (column "M" "tokens.mean")';

  test('fold the rows beyond the limit', async () => {
    expect(await body(`{{table custom.domains ${COLUMNS} sort="tokens" limit=1 rest="Rest" total=true}}`)).toEqual([
      'Legal | 2 | 3,600 | 90% | 1,800',
      'Rest | 4 | 400 | 10% | 100',
      'Total | 6 | 4,000 | 100% | 666.7',
    ]);
  });

  test('cover all the rows when only the largest are shown', async () => {
    expect(await body(`{{table custom.domains ${COLUMNS} limit=1 total=true}}`)).toEqual([
      'Web | 3 | 90 | 2% | 30',
      'Total | 6 | 4,000 | 100% | 666.7',
    ]);
  });

  test('have no nested figures if they include records that are in no row', async () => {
    const lines = await body(`{{table custom.some ${COLUMNS} limit=1 rest="Rest" total=true}}`);
    expect(lines.slice(1)).toEqual(['Rest | 3 | | |', 'Total | 6 | | |']);
  });
});

test.each([
  ['{{table custom.tags total=true}}', 'The rows overlap: a record may be in several, and the total counts it once.'],
  ['{{table custom.domains limit=1 total=true}}', 'The total includes 2 rows that are not shown.'],
  ['{{table custom.domains limit=1 rest="Rest" total=true}}', '<!-- /datasheet -->'],
])('%s is followed by %j', async (template, note) => {
  const folder = folderWith(template);
  await folder.ok('build');
  expect(folder.read('README.md')).toContain(`|\n\n${note}\n`);
});

describe('rows that share records', () => {
  const TEMPLATE = '{{table custom.tags (column "N" "records") (column "T" "tokens") rest="None" total=true}}';
  const EXPECTED = ['a | 2 | 30', 'b | 1 | 10', 'None | 4 |', 'Total | 6 |'];

  test('count each record once, and have no nested total', async () => {
    expect(await body(TEMPLATE)).toEqual(EXPECTED);
    expect((await body('{{table custom.tags total=true}}')).at(-1)).toMatch(/^Total \| 2 \| 33% [ |]*$/);
  });

  test('do so in a release too', async () => {
    const folder = folderWith('{{records}}');
    await folder.ok('build');
    await folder.ok('release', 'v1');
    await folder.replace('README.md', '{{records}}', TEMPLATE.replace('custom', 'releases.v1.custom')).ok('build');
    expect(linesOf(folder).slice(2)).toEqual(EXPECTED);
  });

  test('have an empty rest if it may share records with the rows shown', async () => {
    const records = [...RECORDS, { ...RECORDS[0], tags: ['b', 'c'] }];
    expect((await body(TEMPLATE.replace('rest=', 'limit=2 rest='), records)).slice(2)).toEqual([
      'None | |',
      'Total | 7 |',
    ]);
  });

  test('are known among the built-in figures', async () => {
    const dated = ['2025-01-01', '2010-01-01', ...Array(8).fill(null)].map((date) => ({ date }));
    const folder = new Folder({
      'oracles.jsonl': corpus(dated),
      'datasheet.yaml': 'embed: [README.md]',
      'README.md': '<!-- datasheet {{table windows total="All"}} -->\n<!-- /datasheet -->\n',
    });
    await folder.ok('build');
    expect(linesOf(folder).at(-1)).toBe('All | 2 | 20%');
  });
});

test('#each sorts by a nested path in a marker', async () => {
  const each = (sort) => `{{#each custom.domains sort="${sort}"}}{{value}} {{/each}}`;
  const folder = folderWith(`${each('tokens.mean')}/ ${each('split.[dev].share')}`);
  await folder.ok('build');
  expect(folder.read('README.md')).toContain('Legal News Web / News Web Legal');
});

test.each([
  ['{{table custom.domains\n(column "X" "tokens.meen")}}', 'Did you mean', 1],
  ['{{table custom.domains (column "X" "split.tset")}}', 'no row "tset"', 1],
  ['{{#if false}}{{table custom.domains\n(column "X" "records" as="compat")}}{{/if}}', 'compact', 2],
  ['{{table custom.domains title="D"\n(column "X" "records")}}', 'must come before', 1],
  ['{{table custom.domains (column "X" records)}}', 'in quotes', 1],
  ['{{table custom.domains (column "X" "tokens.mean" as="share")}}', 'cannot be summed', 1],
  ['{{table custom.domains (column "X" "records" as="percent")}}', 'is a count', 1],
  ['{{table custom.domains (column "X" "sources" as="compact")}}', 'needs a number', 1],
  ['{{table custom.domains\n(column "X" (cells "Web"))}}', 'a text after each label', 2],
  ['{{table custom.domains limit="2"}}', 'whole number', 1],
  ['{{column "X" "records"}}', 'only as an argument of `table`', 1],
])('%j is an error', async (template, message, line) => {
  const failure = await folderWith(template).failure('build');
  expect(failure).toMatchObject({ file: 'README.md', line, message: expect.stringContaining(message) });
});
