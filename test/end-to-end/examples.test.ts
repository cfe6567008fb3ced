// Each test builds one small, complete dataset without a warning, and looks at one passage of what is written.
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';

test('a table of projects with their ranges of ids', async () => {
  const folder = new Folder({
    'bugs/Cli/active.csv': `bug.id,report
1,CLI-13
2,CLI-51
4,CLI-1
`,
    'bugs/Time/active.csv': `bug.id,report
1,93
2,79
`,
    'projects.csv': `identifier,name,license
Cli,commons-cli,Apache-2.0
Time,joda-time,Apache-2.0
`,
    'datasheet.yaml': `corpus: bugs/*/active.csv
roles:
  project: { from: $file, match: 'bugs/([^/]+)/' }
  id: { from: [$file, bug.id] }
projects: { from: projects.csv, key: identifier }
licenses: { texts: false }
custom:
  bugs:
    by: role.project
    custom:
      name: { values: project.name }
      ids: { values: 'record["bug.id"]' }
`,
    'answers.md': `| Identifier | Project | Bugs | Ids |
| --- | --- | --: | --- |
{{#each custom.bugs}}
| {{value}} | {{name}} | {{records}} | {{ranges ids}} |
{{/each}}
`,
  });
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toContain(`| Identifier | Project     | Bugs | Ids    |
| ---------- | ----------- | ---: | ------ |
| Cli        | commons-cli |    3 | 1-2, 4 |
| Time       | joda-time   |    2 | 1-2    |
`);
});

test('sentences about splits, and a cross-table', async () => {
  const folder = new Folder({
    'test.csv': `module,language,lines
heap,Python,51
trie,Python,71
heap,Go,64
`,
    'dev.csv': `module,language,lines
lexer,Go,58
`,
    'datasheet.yaml': `corpus: { test: test.csv, dev: dev.csv }
custom:
  modules: { distinct: record.module }
  lines: { stats: record.lines }
  perModule: { value: records / custom.modules }
  languages:
    by: role.language
    custom:
      split: { by: split }
`,
    'answers.md': `{{words custom.modules capital=true}} modules give {{words splits.test.records}} test items
of {{splits.test.custom.lines.min}} to {{splits.test.custom.lines.max}} lines.
A module has {{number custom.perModule digits=1}} items on average.

{{table custom.languages title="Language" sort="value" total=true}}
`,
  });
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toContain(`Three modules give three test items
of 51 to 71 lines.
A module has 1.3 items on average.

| Language | Records | Share | dev | test |
| -------- | ------: | ----: | --: | ---: |
| Go       |       2 |   50% |   1 |    1 |
| Python   |       2 |   50% |   0 |    2 |
| Total    |       4 |  100% |   1 |    3 |
`);
});

test('tokens by domain, and a verified subset', async () => {
  const folder = new Folder({
    'oracles.jsonl': `{"id": "a", "domains": ["law", "news"], "tokens": 1200000}
{"id": "b", "domains": ["law"], "tokens": 350000}
{"id": "c", "domains": ["web"], "tokens": 900}
`,
    'verified.csv': `id
a
`,
    'datasheet.yaml': `sets:
  verified: { corpus: verified.csv, subset: true }
custom:
  long: { count: record.tokens > 1000 }
  domains:
    by: record.domains
    where: record.tokens > 1000
    custom:
      tokens: { stats: record.tokens }
`,
    'answers.md': `{{percent custom.long}} of the documents are long, and {{words sets.verified.records}} is verified.

{{#each custom.domains}}
- {{value}}: {{compact tokens.total}} tokens
{{/each}}
`,
  });
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toContain(`67% of the documents are long, and one is verified.

- law: 1.6M tokens
- news: 1.2M tokens
`);
});

test('a card with tables of tokens', async () => {
  const folder = new Folder({
    'documents.csv': `source,tokens
acts,1250000
acts,943600
rulings,310000
forum,420
forum,180
forum,900
forum,300
`,
    'sources.csv': `name,domain,description
acts,Legal,Acts from [the gazette](https://example.org/gazette)
rulings,Legal,"Rulings, _without_ names"
forum,Chat,Posts marked \`public\`
`,
    'datasheet.yaml': `corpus: documents.csv
roles: { project: source }
projects: { from: sources.csv, key: name }
licenses: { texts: false }
custom:
  domains:
    by: project.domain
    custom:
      names: { values: role.project }
      tokens: { stats: record.tokens }
  sources:
    by: '"[" + role.project + "](data/" + role.project + ".md)"'
    custom:
      description: { values: project.description }
      tokens: { stats: record.tokens }
`,
    'answers.md': `{{table custom.domains
  (column "Sources" "names" as="code")
  (column "Of records" "share")
  (column "Of tokens" "tokens.total" as="share" digits=1)
  (column "Median length" "tokens.median")
  title="Domain" sort="tokens.total" total=true}}

{{table custom.sources
  (column "Source" "value" as="markdown")
  (column "Description" "description" as="markdown")
  (column "Tokens" "tokens.total" as="compact" digits=2)
  sort="tokens.total" total=(markdown "**Total**")}}
`,
  });
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toContain(`| Domain | Sources           | Of records | Of tokens | Median length |
| ------ | ----------------- | ---------: | --------: | ------------: |
| Legal  | \`acts\`, \`rulings\` |        43% |     99.9% |       943,600 |
| Chat   | \`forum\`           |        57% |      0.1% |           360 |
| Total  |                   |       100% |    100.0% |               |

| Source                     | Description                                          |  Tokens |
| -------------------------- | ---------------------------------------------------- | ------: |
| [acts](data/acts.md)       | Acts from [the gazette](https://example.org/gazette) |   2.19M |
| [rulings](data/rulings.md) | Rulings, _without_ names                             | 310.00K |
| [forum](data/forum.md)     | Posts marked \`public\`                                |   1.80K |
| **Total**                  |                                                      |   2.51M |
`);
});

test('adopting a README', async () => {
  const folder = new Folder({
    'bugs.csv': `id,project,license
1,acme/parser,MIT
2,acme/parser,MIT
3,acme/parser,MIT
4,other/dates,Apache-2.0
`,
    'README.md': `# Widget bugs

This dataset has 4 bugs from 2 projects.

| Licence    | Bugs |
| ---------- | ---: |
| MIT        |    3 |
| Apache-2.0 |    1 |
`,
    'datasheet.yaml': `corpus: bugs.csv
licenses: { texts: false }
`,
  });
  await folder.ok('init', '--adopt', 'README.md');
  appendFileSync(folder.path('bugs.csv'), '5,third/tool,ISC\n');
  await folder.ok('build', '--strict');
  expect(folder.read('README.md')).toContain(`| Licence    | Bugs |
| ---------- | ---: |
| MIT        |    3 |
| Apache-2.0 |    1 |
| ISC        |    1 |
`);
});

test('adopting a datasheet', async () => {
  const folder = new Folder({
    'oracles.jsonl': `{"id": "a", "committed_at": "2019-05-01"}
{"id": "b", "committed_at": "2026-02-11"}
{"id": "c", "committed_at": "2026-03-02"}
{"id": "d", "committed_at": "2025-07-19"}
`,
    'DATASHEET.md': `# Widget bugs

## Uses

Of the 4 records, we found 2 records committed in 2026.
`,
  });
  await folder.ok('init', '--adopt');
  folder.append(...['e', 'f', 'g'].map((id) => ({ id, committed_at: '2027-01-08' })));
  await folder.ok('build', '--strict');
  expect(folder.read('DATASHEET.md')).toContain(`Of the 7 records, we found 3 records committed in 2027.
`);
});

test('a card for the Hub, and a paper', async () => {
  const folder = new Folder({
    'bugs.csv': `id,project,license,date
1,acme/parser,MIT,2025-04-02
2,other/dates,Apache-2.0,2026-01-15
`,
    'datasheet.yaml': `corpus: bugs.csv
licenses: { texts: false }
dataset:
  name: Widget bugs
  authors: [The Widget Lab]
  doi: 10.5555/12345678
outputs: { huggingface: true, citation: true, latex: paper/figures.tex }
`,
  });
  await folder.ok('build', '--strict');
  expect(folder.read('README.md')).toContain(`@misc{widget-bugs,
  title = {{Widget bugs}},
  author = {{The Widget Lab}},
  year = {2026},
  doi = {10.5555/12345678},
`);
});
