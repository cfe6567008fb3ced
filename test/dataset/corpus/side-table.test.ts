import { expect, test } from 'vitest';
import { Folder } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { licenseText, MIT, Upstream } from '../../support/upstream.ts';

const TABLE = 'projects: { from: projects.csv, key: name }\n';
const bugs = [
  { id: 1, project: 'Alpha' },
  { id: 2, project: 'beta' },
];

test('the table gives the licence, the URL and the ref, over the network', async () => {
  const upstream = new Upstream();
  const [first] = upstream.project('a/x', { LICENSE: MIT }, { LICENSE: licenseText('ISC') });
  upstream.git('-C', upstream.path('a/x.git'), 'tag', '-a', '-m', 'One', 'v1', first.commit);
  const url = `${(await serveGit(upstream.root)).url}/a/x.git`;
  const folder = new Folder({
    'oracles.jsonl': bugs,
    'projects.csv': `name,spdx,url,ref\nalpha,MIT,${url},v1\nbeta,ISC,${url},main\n`,
    'datasheet.yaml': `${TABLE}licenses: { protocols: [http] }\nroles: { license: project.spdx }`,
  });
  await folder.ok('build');
  expect(folder.texts().map((path) => folder.read(path))).toEqual([MIT, licenseText('ISC')]);
  expect(folder.read('ATTRIBUTION.md')).toContain(`| [Alpha](${url}) | MIT | 1 |`);
  await folder.ok('check');
  expect((await folder.replace('projects.csv', 'v1', 'v9').json('build')).findings).toMatchObject([
    { code: 'license-missing', message: expect.stringContaining('at v9') },
  ]);
});

test.each([
  ['under licenses.local', '', '  local: { LicenseRef-Lab: terms/lab.txt }\n'],
  ['in the table', 'terms/lab.txt', ''],
])('a LicenseRef- id takes a local text %s', async (_, file, local) => {
  const folder = new Folder({
    'oracles.jsonl': [bugs[0]],
    'projects.csv': `name,license,license_file\nalpha,LicenseRef-Lab,${file}\n`,
    'datasheet.yaml': `${TABLE}licenses:\n  allow: [LicenseRef-Lab]\n${local}`,
  });
  expect((await folder.json('--offline')).codes).toEqual(['license-missing']);
  await folder.write({ 'terms/lab.txt': 'Ours.' }).ok('--offline');
  expect(folder.texts().map((path) => folder.read(path))).toEqual(['Ours.']);
  await folder.ok('check');
});

const tabled = (table) =>
  new Folder({
    'oracles.jsonl': bugs,
    'projects.csv': table,
    'datasheet.yaml': `${TABLE}licenses: { texts: false }\n`,
  });

test.each([
  ['name,license\nalpha,MIT\n', 'oracles.jsonl', 2, /"beta" is not in projects\.csv/],
  ['name,license\nalpha,MIT\nALPHA,ISC\n', 'projects.csv', 3, /has a row already/],
  ['nam,license\nalpha,MIT\n', 'projects.csv', 2, /Did you mean "nam"/],
])('%j is an error', async (table, file, line, cause) => {
  expect(await tabled(table).failure('build')).toMatchObject({ file, line, message: expect.stringMatching(cause) });
});

test('a takedown takes the row and clears the releases, whose figures stay', async () => {
  const table = 'name,license\nalpha,MIT\nbeta,ISC\n';
  const folder = tabled(table);
  await folder.ok('release', 'v1');
  expect((await folder.commit().json('remove', 'alpha')).mentions).toEqual([]);
  expect(folder.read('projects.csv')).toBe('name,license\nbeta,ISC\n');
  expect((await folder.json('figures')).releases.v1).toMatchObject({ projects: 2, concentration: { gini: 0 } });
  expect((await folder.ok('diff', 'HEAD')).stdout).toMatch(/^(?![\s\S]*alpha)[\s\S]*1 project was removed on request/i);

  await folder.replace('datasheet.yaml', /removed:[\s\S]*/, '').ok('withhold', '--restore');
  expect(folder.read('projects.csv')).toBe(table);
});
