import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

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
  ['{{#each custom.rows srot="value"}}x{{/each}}', '`#each` has no option `srot=`. Did you mean "sort"?'],
  ['{{#each custom.rows sort="size"}}x{{/each}}', 'There is no `size`'],
  ['{{#if records digits=2}}x{{/if}}', '`#if` has no option `digits=`'],
  ['{{> licenses digit=2}}', '`licenses` has no option `digit=`. Did you mean "digits"?'],
  ['{{#if false}}{{> fields baer=true}}{{/if}}', '`fields` has no option `baer=`'],
  ['{{> licenses title="Terms"}}', '`licenses` has no option `title=`'],
  ['{{> licenses bare="false"}}', 'without quotes'],
  ['{{> licenses bare="true"}}', 'without quotes'],
  ['{{> licenses digits="2"}}', 'without quotes'],
  ['{{> licenses byYear}}', 'whole corpus'],
  ['{{> note who="you" whom="me"}}', '`note` has no option `whom=`'],
  ['{{percent byLicense.MIT digts=2}}', '`percent` has no option `digts=`'],
  ['{{percent byLicense.MIT 2}}', 'as in `digits=`'],
  ['{{table custom.rows "Tag"}}', '`title=`'],
  ['{{#if (eq records)}}x{{/if}}', '`eq` needs 2 arguments'],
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

test('an option passes through one partial to another that reads it', async () => {
  const folder = withAnswers('{{> outer who="all"}}').write({ 'templates/outer.hbs': '{{> note}}' });
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain('Hello all.');
});

test("a user's template with a block's name is that block, and gets the whole corpus", async () => {
  const folder = withAnswers('{{#each byLicense}}{{> example}}{{/each}}');
  await folder.write({ 'templates/example.hbs': 'Of {{count byLicense.length "licence"}}.' }).ok('build');
  expect(folder.read('DATASHEET.md')).toContain('Of 1 licence.');
});
