import fc from 'fast-check';
import { visit } from 'unist-util-visit';
import { expect, test } from 'vitest';
import { parseMarkdown, stringifyMarkdown } from '../../../src/datasheet/render/markdown/document.ts';
import { inlineMarkdown } from '../../../src/datasheet/render/markdown/inline-markdown.ts';
import { table } from '../../../src/datasheet/render/markdown/table.ts';
import { Folder } from '../../support/folder.ts';

const written = (markdown) =>
  stringifyMarkdown(
    { type: 'root', children: [{ type: 'paragraph', children: inlineMarkdown(markdown) }] },
    true,
  ).trim();

test.each([
  ['*a* **b** `c` ~~d~~', '_a_ **b** `c` ~~d~~'],
  ['[a](https://example.org/x) and [b](../b.md#top)', '[a](https://example.org/x) and [b](../b.md#top)'],
  ['one\n\n# two', 'one # two'],
  ['- item', '\\- item'],
  ['<b>bold</b>', '\\<b>bold\\</b>'],
  ['[a](javascript:run)', '\\[a]\\(javascript:run)'],
  ['[a](//example.org)', '\\[a]\\(//example.org)'],
  ['![a](a.png)', '!\\[a]\\(a.png)'],
  ['{{records}}', '{{records}}'],
])('%j is written as %j', (markdown, expected) => {
  expect(written(markdown)).toBe(expected);
});

test('no text breaks a table, or becomes more than emphasis, code and safe links', () => {
  const pieces = [
    ...'|\\`*_~[]()<>!$#&:\n\r\t a',
    ...['<!--', '-->', '<br>', '](', 'javascript:', 'https://example.org', 'www.example.org', '&#10;', '&#124;', '$$'],
    ...['[a](b|c)', '[a](<b c> "t")', '[^1]', '`a|b`', '**a**', 'java&#9;script:'],
  ];
  const allowed = [
    'root',
    'table',
    'tableRow',
    'tableCell',
    'text',
    'emphasis',
    'strong',
    'delete',
    'inlineCode',
    'link',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => parts.join(''));
  const property = fc.property(texts, fc.boolean(), (markdown, padTables) => {
    const columns = [
      { title: 'a', cell: inlineMarkdown },
      { title: 'b', cell: () => inlineMarkdown('end') },
    ];
    const output = stringifyMarkdown({ type: 'root', children: [table([markdown], columns)] }, padTables);
    const root = parseMarkdown(output);
    expect(root.children).toMatchObject([{ children: [{}, { children: [{}, { children: [{ value: 'end' }] }] }] }]);
    expect(output).not.toMatch(/(?<!\\)<!--/);
    visit(root, (node) => {
      expect(allowed).toContain(node.type);
      if (node.type === 'link') expect(node.url).toMatch(/^https?:|^[^:]*(?:[/?#]|$)/);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a side table's text is Markdown only where the template asks, and cannot end a marker", async () => {
  const template = '{{#each custom.sources}}A {{markdown about}}; {{about}}; {{markdown @root.custom.all}}{{/each}}';
  const folder = new Folder({
    'oracles.jsonl': '{"repo": "a", "tags": ["*x*", "`y`"]}\n',
    'projects.csv': 'name,about\na,**b** `<!-- datasheet x` <!-- /datasheet -->\n',
    'datasheet.yaml': `projects: { from: projects.csv, key: name }
embed: [README.md]
licenses: { texts: false }
custom:
  all: { values: record.tags }
  sources: { by: role.project, custom: { about: { values: project.about } } }
`,
    'README.md': `<!-- datasheet ${template} -->\n<!-- /datasheet -->\n`,
  });
  await folder.ok('build');
  expect(folder.read('README.md')).toMatch(
    /A \*\*b\*\* \\<!-- datasheet x \\<!-- \/datasheet -->; \\\*\\\*b.*; _x_, `y`\n/,
  );
  await folder.ok('check');
});
