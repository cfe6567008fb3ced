import { expect, test } from 'vitest';
import { dataset, record } from '../support/folder.ts';

const records = ['b', 'b', 'c', 'a'].map((tag, index) => record(index, { tag, n: index }));
const CONFIG =
  'custom:\n  rows: { by: record.tag, custom: { n: { stats: record.n } } }\n  tags: { values: record.tag }\n';
const withAnswers = (text) =>
  dataset(records, CONFIG, { 'answers.md': `## Motivation\n\n${text}\n`, 'templates/note.hbs': 'Hello {{who}}.' });

test('`#each` sorts as `table` does, and a partial gets the options that it reads', async () => {
  const folder = withAnswers(
    [
      'By value {{#each custom.rows sort="value"}}{{value}}{{/each}}.',
      'By total {{#each custom.rows sort="n" as |row|}}{{row.value}}{{/each}}.',
      'Plain {{#each custom.tags sort="value"}}{{this}}{{/each}}.',
      '{{> note who="you"}}',
    ].join(' '),
  );
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain('By value abc. By total acb. Plain abc. Hello you.');
});

test('a sort by a column that the rows lack is refused', async () => {
  expect(await withAnswers('{{#each custom.rows sort="size"}}x{{/each}}').failure('build')).toMatchObject({
    code: 'bad-template',
    file: 'answers.md',
    line: 3,
    message: expect.stringContaining('There is no `size`'),
  });
});

test('an argument that the first release ignored still builds', async () => {
  const folder = withAnswers('{{percent byLicense.MIT 2}} are under MIT.\n\n{{> licenses title="Terms"}}');
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain('100% are under MIT.');
});
