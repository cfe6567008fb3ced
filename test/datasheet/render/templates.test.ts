import fc from 'fast-check';
import { toString as textOf } from 'mdast-util-to-string';
import { visit } from 'unist-util-visit';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatNumber, formatPercent } from '../../../src/datasheet/figures/format-numbers.ts';
import { finishDocument, parseMarkdown } from '../../../src/datasheet/render/markdown/document.ts';
import { Engine } from '../../../src/datasheet/render/template/engine.ts';
import { dataset, record } from '../../support/folder.ts';

function render(text, view) {
  const engine = new Engine({ partials: new Map(), blocks: [] }, view);
  const root = parseMarkdown(engine.run({ file: 'test.hbs', text }));
  return finishDocument(root, { slots: engine.slots, editInstead: '', padTables: true }).replace(/<!--.*-->\n\n/, '');
}

function kindsIn(markdown) {
  const kinds = [];
  visit(parseMarkdown(markdown), ({ type }) => void (type === 'text' || type === 'inlineCode' || kinds.push(type)));
  return kinds;
}

describe('a value stays text', () => {
  const fragments = [
    ...'|*_`\\<>&\'"[]()#!~$-+=:.@ a1',
    '\n',
    '<b>',
    '&amp;',
    '[x](y)',
    '{{x}}',
    'www.a.org',
    'https://a.org',
    'a@b.org',
    '[^1]',
    '---',
  ];
  const awkward = fc
    .array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 6 })
    .map((parts) => parts.join(''))
    .filter((value) => value.trim() !== '');

  test.each([
    '{{v}}',
    'A {{v}} b',
    '# {{v}}',
    '- {{v}}',
    '> {{v}}',
    'A **{{v}}** b',
    '`{{v}}`',
    '[{{v}}](https://a.org)',
    '| h |\n| - |\n| {{v}} |',
    '| h |\n| - |\n| {{code v}} |',
  ])('in %j', (template) => {
    const plain = render(template, { v: 'VALUE' });
    fc.assert(
      fc.property(awkward, (v) => {
        const output = render(template, { v });
        expect(kindsIn(output)).toEqual(kindsIn(plain));
        expect(textOf(parseMarkdown(output))).toBe(
          textOf(parseMarkdown(plain)).replace('VALUE', () => v.replace(/\s+/g, ' ').trim()),
        );
      }),
      { numRuns: 120 },
    );
  });

  test('in front matter', () => {
    const v = 'a: "b" # c';
    expect(parse(render('---\ntitle: {{v}}\n---\n\nText', { v }).split('---')[1])).toEqual({ title: v });
  });

  test('a link target must be a web URL', () => {
    expect(render('[a]({{v}})', { v: 'javascript:alert(1)' })).toBe('a\n');
    expect(render('[a]({{v}})', { v: 'https://a.org/x' })).toBe('[a](https://a.org/x)\n');
    expect(render('[a](mailto:{{v}})', { v: 'a@example.com' })).toBe('[a](mailto:a@example.com)\n');
  });

  test('two numbers are not added', () => {
    expect(render('{{v}}{{v}}', { v: 4 })).toBe('44\n');
  });

  test('in the attribution, a row stays one row and reads as typed', async () => {
    const repo = "a&b/<i>it's|\n*x*";
    const folder = dataset([record(1, { repo, repo_url: 'javascript:alert(1)' })]);
    await folder.ok('build');
    const table = parseMarkdown(folder.read('ATTRIBUTION.md')).children.at(-1);
    expect(table.children[1].children.map(textOf)).toEqual([repo.replace('\n', ' '), 'MIT', '1']);
    expect(folder.read('ATTRIBUTION.md')).not.toMatch(/javascript|&\w+;/);
  });
});

describe('numbers', () => {
  test.each([
    [629 / 896, 1, '70.2%'],
    [57 / 200, 0, '29%'],
    [1 / 8, 0, '13%'],
    [1 / 1000, 0, '<1%'],
    [1 / 100000, 1, '<0.1%'],
    [999 / 1000, 0, '>99%'],
    [0, 0, '0%'],
    [1, 1, '100.0%'],
  ])('%f to %i digits is %s', (share, digits, text) => {
    expect(formatPercent(share, digits)).toBe(text);
  });

  test('every share of up to 400 records rounds as its integers do', () => {
    const wrong = [];
    for (let total = 2; total <= 400; total++) {
      for (let part = 1; part < total; part++) {
        const tenths = Math.floor((2000 * part + total) / (2 * total));
        if (formatPercent(part / total, 1) !== `${Math.floor(tenths / 10)}.${tenths % 10}%`) wrong.push([part, total]);
      }
    }
    expect(wrong).toEqual([]);
  });

  test('thousands have commas', () => {
    expect([formatNumber(1234567), formatNumber(1234.005, 2), formatNumber(-1000)]).toEqual([
      '1,234,567',
      '1,234.01',
      '-1,000',
    ]);
  });
});

describe('in answers.md', () => {
  const records = [record(1), record(2), record(3, { license: 'Apache-2.0', repo: 'b/c' })];
  const answering = (text) => dataset(records, '', { 'answers.md': text });

  test.each([
    ['{{byLicense.[Apache-2.0].records}} and {{percent byLicense.MIT digits=1}}', '1 and 66.7%'],
    ['{{byYear.[2024].records}} in {{windows.thisYear.from}}', '3 in 2024'],
    ['{{#if byLicense.ISC.records}}some{{else}}no{{/if}} ISC', 'no ISC'],
    [
      '{{#each byLicense as |row|}}{{row.value}}={{records}}/{{@root.records}}/{{../projects}};{{/each}}',
      'MIT=2/3/2;Apache-2.0=1/3/2;',
    ],
    [
      '{{count projects "project"}}, {{plural 1 "is" "are"}}, {{list byProject}}',
      '2 projects, is, acme/widget and b/c',
    ],
    [
      '{{table byProject title="P" sort="value" total=true}}',
      '| b/c         |       1 |   33% |\n| Total       |       3 |  100% |',
    ],
    ['Use \\{{records}}.', 'Use {{records}}.'],
  ])('%s', async (template, expected) => {
    const folder = answering(template);
    await folder.ok('build');
    expect(folder.read('DATASHEET.md')).toContain(expected);
  });

  test.each([
    ['{{recods}}', /Did you mean "records"/],
    ['{{#if recods}}x{{/if}}', /Did you mean "records"/],
    ['{{#if dataset.name}}{{dates.frist}}{{/if}}', /Did you mean "first"/],
    ['{{#each byLicence}}x{{/each}}', /Did you mean "byLicense"/],
    ['{{#each byLicense}}{{snapshot}}{{/each}}', /@root\.snapshot/],
    ['{{byLicense.ISC.records}}', /no row "ISC". Its rows are MIT and Apache-2.0/],
    ['{{byLicense.[0].records}}', /no row "0"/],
    ['{{byLicense.MIT}}', /\.records/],
    ['{{dataset.contact}}', /not set in datasheet.yaml/],
    ['{{constructor}}', /There is no `constructor`/],
    ['{{percnt emails}}', /Did you mean "percent"/],
    ['{{percent emails digit=1}}', /Did you mean "digits"/],
    ['{{percent snapshot}}', /needs a number/],
    ['{{> licences}}', /Did you mean "licenses"/],
    ['<div>{{records}}</div>', /raw HTML/],
    ['{{records} more', /cannot be read/],
    ['{{#if records}}x{{/each}}', /if doesn't match each/],
  ])('%s is an error with its line', async (template, cause) => {
    const failure = await answering(`## Uses\n\n${template}`).failure('build');
    expect(failure).toMatchObject({ file: 'answers.md', line: 3, message: expect.stringMatching(cause) });
  });
});
