import { describe, expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const UNANSWERED = 'The maintainers have not answered this yet.';

async function built(records, config = '', files = {}) {
  const folder = dataset(records, config, files);
  await folder.ok('build');
  return folder;
}
const sectionOf = (folder, name) => folder.read('DATASHEET.md').split(`## ${name}\n`)[1].split('\n## ')[0];

describe('the page does not deny', () => {
  test('a licence in a column that no role names', async () => {
    const folder = await built([{ id: 'a', repo: 'acme/widget', licenseInfo: 'MIT' }]);
    expect(sectionOf(folder, 'Distribution')).toContain('Those licences have not been checked');
    expect(folder.read('DATASHEET.md')).not.toContain('do not say');
  });

  test('a project in a column that no role names', async () => {
    const folder = await built([{ id: 'a', takenFrom: 'acme/widget' }]);
    expect(folder.read('ATTRIBUTION.md')).toContain('has been read as a source project');
  });

  test('that a set comes from the corpus, unless their ids were compared', async () => {
    const config = 'sets: { bare: { corpus: bare.jsonl }, more: { corpus: more.jsonl } }';
    const files = { 'bare.jsonl': [record(1, { id: undefined })], 'more.jsonl': [record(2)] };
    const page = (await built([record(1)], config, files)).read('DATASHEET.md');
    expect(page).toMatch(/\| bare +\| +1 \| Not checked +\|\n\| more +\| +1 \| No +\|/);
  });

  test('the addresses of a set or of the side table', async () => {
    const config =
      'outputs: { croissant: true }\nprojects: { from: projects.csv, key: repo }\nsets: { more: { corpus: more.jsonl } }';
    const folder = await built([record(1)], config, {
      'more.jsonl': [record(2, { note: 'ada@lab.org' })],
      'projects.csv': 'repo,note\nacme/widget,ada@lab.org\n',
    });
    for (const file of ['DATASHEET.md', 'croissant.json']) {
      expect(folder.read(file)).toMatch(/In the set more, 1 record contains .*\sIn the side table, 1 row contains/);
      expect(folder.read(file)).not.toContain('A scan');
    }
  });
});

describe('a section', () => {
  const records = [record(1), record(2, { committed_at: '2020-01-01' })];

  test.each([
    ['nothing', ''],
    ['a comment', '<!-- How? -->'],
    ['a heading alone', '### How they were found'],
    ['a block that the answers place', '{{> years digits=1}}'],
    ['prose in a branch that is not taken', '{{#if bySplit}}By split.{{/if}}'],
  ])('with %s beside its block says that it is not answered', async (_, text) => {
    const folder = await built(records, '', {
      'answers.md': `## Motivation\n\nFor fun.\n\n## Collection\n\n${text}\n`,
    });
    expect(sectionOf(folder, 'Collection')).toMatch(new RegExp(`^\\s${UNANSWERED}[^]*Time frame`));
    expect(sectionOf(folder, 'Composition')).toContain(UNANSWERED);
    expect(sectionOf(folder, 'Motivation')).not.toContain(UNANSWERED);
  });

  test.each([
    ['beside a block', { 'answers.md': '## Collection\n\n{{> years}}\nBy hand.\n' }],
    ['in a partial', { 'answers.md': '## Collection\n\n{{> how}}\n', 'templates/how.hbs': 'By hand.' }],
    ["in the user's template", { 'templates/datasheet.hbs': '# D\n\n## Collection\n\nBy hand.\n\n{{> years}}\n' }],
  ])('is answered by prose %s', async (_, files) => {
    const section = sectionOf(await built(records, '', files), 'Collection');
    expect(section).toContain('By hand.');
    expect(section).not.toContain(UNANSWERED);
  });
});

test('records without a licence or a date have their own bar and row', async () => {
  const records = Array.from({ length: 20 }, (_, id) => (id < 3 ? { id, repo: 'acme/widget' } : record(id)));
  const folder = dataset(records).write({
    'datasheet.yaml': 'licenses: { texts: false, allow: any }\noutputs: { charts: true, latex: true }',
  });
  await folder.ok('build');
  const page = folder.read('DATASHEET.md');
  expect(page).toContain('![Licence shares: MIT 85.0% and Not stated 15.0%.]');
  expect(folder.read('charts/licenses.svg')).toMatch(/>Not stated<.*>15\.0% \(3\)</s);
  expect(page).toContain('The most are in 2024: 17. Undated: 3 (15%).]');
  expect(folder.read('charts/years.svg')).toContain('>Undated</text>');
  expect(sectionOf(folder, 'Uses')).toMatch(/\| Undated +\| +3 \| +15% \|/);
  expect(folder.read('figures.tex').match(/(Not stated|Undated) & 3 /g)).toHaveLength(3);
  expect(folder.read('ATTRIBUTION.md')).toContain('MIT<br>Not stated');
});

test('the promise of errata says where they are when their block is omitted', async () => {
  const folder = dataset([record(1)], 'omit: [errata]\npromises: { appendOnly: true }').commit();
  await folder.ok('build');
  expect(sectionOf(folder, 'Maintenance')).toContain('The errata are kept in `errata.yaml`.');
});
