import { expect, test } from 'vitest';
import { hiddenEntry } from '../../../../src/dataset/config/removed.ts';
import { dataset, record } from '../../../support/folder.ts';

const CONFIG = `projects: { from: projects.csv, key: name }
promises: { noAuthorMetadata: true, heldOut: held.jsonl }
removed: ["${hiddenEntry('secret-owner')}"]
`;
const TABLE = 'name,url\nacme/widget,\n';
const verdict = (project, digest) => ({
  id: 'x',
  verdict: 'PASS',
  reason: '',
  interpreter: null,
  project,
  digest,
  format: 1,
});
const withFiles = (files) =>
  dataset([record(1)], CONFIG, { 'held.jsonl': [{ repo: 'secret/place' }], 'projects.csv': TABLE, ...files });

test.each([
  ['author-metadata', 'projects.csv', 2, 'name,author_email\nacme/widget,secret@widget-host.org\n'],
  ['removed-project', 'projects.csv', 3, `${TABLE}Secret-Owner/a,\n`],
  ['removed-project', 'projects.csv', 3, `${TABLE}Alpha,https://github.com/secret-owner/a.git\n`],
  ['held-out-overlap', 'projects.csv', 3, `${TABLE}Secret/Place,\n`],
  ['held-out-overlap', 'projects.csv', 3, `${TABLE}Place,https://github.com/secret/place\n`],
  ['removed-project', 'verdicts.jsonl', 2, [verdict('acme/widget', 'd1'), verdict('secret-owner/a', 'd2')]],
  ['held-out-overlap', 'verdicts.jsonl', 2, [verdict('acme/widget', 'd1'), verdict('secret/place', 'd2')]],
])('%s is found in %s, and the message names nobody (%#)', async (code, file, line, content) => {
  expect(await withFiles({ [file]: content }).json('build')).toMatchObject({
    exit: 1,
    findings: [{ code, file, line, message: expect.not.stringMatching(/secret/i) }],
  });
});

test('the side table is checked while an external corpus is away', async () => {
  const folder = withFiles({}).replace('datasheet.yaml', /^/, 'external: true\n');
  await folder.write({ 'projects.csv': `${TABLE}later/one,\n` }).ok('build');
  folder.delete('oracles.jsonl').write({ 'held.jsonl': [{ repo: 'later/one' }] });
  expect((await folder.json('check')).codes).toEqual(['held-out-overlap']);
});

test('an address in the side table is counted on the page until it is redacted', async () => {
  const folder = withFiles({ 'projects.csv': 'name,notes\nacme/widget,Ask some.one@lab.ac.rs\n' });
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toContain('In the side table, 1 row contains an email address.');
  expect(folder.read('DATASHEET.md')).not.toMatch(/found none|some\.one/);
  await folder.ok('redact', 'some.one@lab.ac.rs');
  expect(folder.read('DATASHEET.md')).toContain('found none');
});
