import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseAuthor } from '../../../src/dataset/config/authors.ts';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { bibtexEntry } from '../../../src/datasheet/render/bibtex.ts';
import { dataset, record } from '../../support/folder.ts';

const ORCID = '0000-0002-1825-0097';
const entry = (more) => bibtexEntry({ title: 'T', authors: [], ...more });

test.each([
  ['Given Family', 'Family, Given'],
  ['Given M. Family-Name', 'Family-Name, Given M.'],
  ['Given van der Family', 'van der Family, Given'],
  ["Given d'Family", "d'Family, Given"],
  ['Given Family y Name', 'Family y Name, Given'],
  ['Given Family, Jr.', 'Family, Jr., Given'],
  ['Given Family III', 'Family, III, Given'],
  ['de la Family, Jr., Given', 'de la Family, Jr., Given'],
  ['Family Name, Given', 'Family Name, Given'],
  ['Lab, Given', 'Lab, Given'],
  ['Given Żółćno', '{\\relax Ż}{\\relax ó}{\\relax ł}ćno, Given'],
  ['Émile Family', 'Family, {\\relax É}mile'],
  [{ name: 'Given Lab', orcid: ORCID }, 'Lab, Given'],
  [{ name: 'Mononym', orcid: ORCID }, '{Mononym}'],
  ['{Widget Works}', '{Widget Works}'],
])('%j is cited as %s', (author, cited) => {
  expect(entry({ authors: [parseAuthor(author)] })).toContain(`author = {${cited}},`);
});

test.each([
  'The Widget Lab',
  'Widget Team',
  'Widgets, Inc.',
  'Example University, North Campus',
  'Widget AI',
  'ACME Widgets',
  'Widgets and Gadgets',
  'widget contributors',
  'Widgetco',
  'One, Two, Three',
  '某某 研究所',
])('%s is kept whole', (name) => {
  expect(parseAuthor(name)).toEqual({ name });
});

test('BibTeX text is escaped, with balanced braces', () => {
  const text = entry({ title: 'a} 5% & $b_#\n<!-- \\x', version: '1_0', url: 'https://example.org/{a' });
  expect(text.split('\n')).toEqual([
    '@misc{a-5-b-x,',
    '  title = {{a{\\textbraceright} 5\\% \\& \\$b\\_\\# {\\textless}!-- {\\textbackslash}x}},',
    '  key = {a-5-b-x},',
    '  note = {Version 1\\_0},',
    '  url = {https://example.org/%7Ba},',
    '}',
  ]);
});

test.each([
  '0000-0002-1694-233x',
  '000000021694233X',
  'orcid.org/0000-0002-1694-233X/',
  'http://orcid.org/0000-0002-1694-233X',
])('the ORCID iD %s is accepted', (orcid) => {
  const { authors } = parseConfig(`dataset: { authors: [{ name: A, orcid: ${orcid} }] }`).dataset;
  expect(authors).toEqual([{ name: 'A', orcid: 'https://orcid.org/0000-0002-1694-233X' }]);
});

test.each(['10.5555/a.1', 'DOI: 10.5555/a.1', 'https://doi.org/10.5555%2Fa.1', 'dx.doi.org/10.5555/a.1'])(
  'the DOI %s is accepted',
  (doi) => {
    expect(parseConfig(`dataset: { doi: "${doi}" }`).dataset.doi).toBe('10.5555/a.1');
  },
);

test.each([
  ['doi: zenodo.123', 4, 'must be a DOI'],
  ['authors: A B', 4, 'must be a list'],
  ['authors:\n  - name: A\n    orcid: 0000-0002-1825-0098', 6, 'check digit'],
  ['authors:\n  - name: A\n    orcid: 1825', 6, 'must be an ORCID iD'],
  ['authors:\n  - name: A\n    afiliation: B', 6, 'Did you mean "affiliation"'],
  ['authors:\n  - Given Family\n  - Family, Given', 6, 'repeats an earlier author'],
])('%j is refused at its line', async (setting, line, message) => {
  const failure = await dataset([record(1)], `dataset:\n  ${setting}\n`).failure('build');
  expect(failure).toMatchObject({ file: 'datasheet.yaml', line, message: expect.stringContaining(message) });
});

test('the authors and the DOI reach the datasheet, the templates and the exports', async () => {
  const config = `outputs: { citation: true, croissant: true }
dataset:
  creator: Example Foundation
  doi: doi:10.5555/a
  authors:
    - {Widget Works}
    - { name: Given van Family, orcid: ${ORCID}, affiliation: Example University }`;
  const folder = dataset([record(1)], config, { 'answers.md': 'By {{dataset.authors}}, at {{dataset.doi}}.\n' });
  await folder.ok('build', '--strict');
  const [page, orcid] = [folder.read('DATASHEET.md'), `https://orcid.org/${ORCID}`];
  expect(page).toContain('By Widget Works and Given van Family, at 10.5555/a.');
  expect(page).toContain(`**Authors.** Widget Works and [Given van Family](${orcid}) (Example University)`);
  expect(page).toMatch(/## Distribution[^#]*author = \{\{Widget Works\} and van Family, Given\},\n {2}year = \{2024\}/);
  expect(parse(folder.read('CITATION.cff'))).toMatchObject({
    doi: '10.5555/a',
    authors: [{ name: 'Widget Works' }, { 'name-particle': 'van', 'family-names': 'Family', orcid }],
  });
  expect(JSON.parse(folder.read('croissant.json'))).toMatchObject({
    identifier: 'https://doi.org/10.5555/a',
    creator: [{ '@type': 'sc:Organization' }, { '@type': 'sc:Person', familyName: 'van Family', sameAs: orcid }],
    citeAs: expect.stringContaining('doi = {10.5555/a}'),
  });
});

test('the creator alone is cited on the card, and not in the datasheet', async () => {
  const folder = dataset([record(1)], 'outputs: { huggingface: true }\ndataset: { creator: Widget Works }');
  await folder.ok('build');
  expect(folder.read('README.md')).toContain('author = {{Widget Works}}');
  expect(folder.read('DATASHEET.md')).not.toContain('@misc');
});
