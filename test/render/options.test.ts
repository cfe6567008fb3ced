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

test.each([
  ['{{#each custom.rows limit=2}}x{{/each}}', '`#each` has no option `limit=`'],
  ['{{#each custom.rows sort="size"}}x{{/each}}', 'There is no `size`'],
  ['{{#if records digits=2}}x{{/if}}', '`#if` has no option `digits=`'],
  ['{{> licenses digit=2}}', 'digits'],
  ['{{> licenses title="Terms"}}', '`licenses` has no option `title=`'],
  ['{{> licenses bare="false"}}', 'without quotes'],
  ['{{> licenses byYear}}', 'whole corpus'],
  ['{{> note who="you" whom="me"}}', '`note` has no option `whom=`'],
  ['{{percent byLicense.MIT 2}}', 'as in `digits=`'],
  ['{{list custom.tags code="false"}}', 'without quotes'],
  ['{{list custom.tags limit=-1}}', '`limit=` must be a whole number'],
])('%s is refused', async (text, message) => {
  expect(await withAnswers(text).failure('build')).toMatchObject({
    code: 'bad-template',
    file: 'answers.md',
    line: 3,
    message: expect.stringContaining(message),
  });
});
