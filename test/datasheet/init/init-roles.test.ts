import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Folder } from '../../support/folder.ts';

const hex = (n, algorithm = 'sha1') => createHash(algorithm).update(String(n)).digest('hex');
const rows = (make, length = 3) => Array.from({ length }, (_, n) => make(n + 1));

async function started(files) {
  const folder = new Folder(files);
  await folder.ok('init');
  const text = folder.read('datasheet.yaml');
  return { folder, text, ...parse(text) };
}

test('commits, repository URLs and dates are found by their values, and only by init', async () => {
  const lines = rows((n) => `https://github.com/a/p${n},${hex(n)},March ${n} 2020,https://github.com/a/p${n}/pull/1\n`);
  const { folder, text, roles, licenses } = await started({
    'a.csv': `github_url,SHA Detected,Publish Date,PR\n${lines.join('')}`,
  });
  expect(roles).toEqual({ url: 'github_url', commit: 'SHA Detected', date: 'Publish Date' });
  expect(licenses).toEqual({ texts: true });
  expect(text).toContain('# allow: [MIT');
  expect(await folder.json('figures')).toMatchObject({ projects: 3, dates: { first: '2020-03-01' } });
  folder.write({ 'datasheet.yaml': 'corpus: a.csv\n' });
  expect(await folder.json('figures')).toMatchObject({ projects: null, dates: null });
});

test.each([
  ['hash', (n) => hex(n, 'sha256')],
  ['sha', (n) => hex(n, 'md5')],
  ['blob_id', hex],
  ['file_sha1', hex],
  ['colour', (n) => hex(n).slice(0, 8)],
  ['revision', (n) => 1234560 + n],
  ['link', (n) => `https://tracker.example.org/issues/${n}`],
  ['link', (n) => (n > 1 ? `https://github.com/a/x/issues/${n}` : 'https://example.org')],
  ['link', (n) => `https://github.com/advisories/GHSA-${n}`],
  ['link', (n) => `https://example.org/papers/${n}`],
  ['size', (n) => 1700000000 + n],
  ['build', (n) => 20240310 + n],
  ['release', (n) => `2024.1.${n}`],
  ['score', (n) => `1-2-${n}`],
])('%s, case %#, has no role', async (column, value) => {
  expect((await started({ 'a.jsonl': rows((n) => ({ [column]: value(n) })) })).roles).toBeNull();
});

test.each([
  [(n) => ({ buggy_sha: hex(n), fix_commit_hash: hex(-n) }), 'commit: fix_commit_hash # or buggy_sha'],
  [(n) => ({ base_commit: hex(n), fix_commit: hex(-n) }), 'commit: fix_commit # or base_commit'],
  [(n) => ({ project: 'x', repo: `a/x${n}` }), 'project: repo # or project'],
  [(n) => ({ 'Update Date': `2021-01-0${n}`, published: 1.6e12 }), 'date: published # or "Update Date"'],
  [(n) => ({ repository: { name: 'x', url: `https://github.com/a/x${n}` } }), 'project: repository.url'],
  [(n) => ({ 'a: #b\nc': hex(n), fixed: hex(-n) }), 'commit: fixed # or "a: #b\\nc"'],
])('the better of two columns is chosen (%#)', async (make, line) => {
  const { folder, text } = await started({ 'a.jsonl': rows(make) });
  expect(text).toContain(`\n  ${line}`);
  await folder.ok('figures');
});

test("a column of URLs that are not the projects' is not taken", async () => {
  const { roles } = await started({
    'a.jsonl': rows((n) => ({ repo: `a/x${n}`, home: 'https://github.com/lab/data' })),
  });
  expect(roles).toEqual({ project: 'repo' });
});

test.each([
  ['url', (n) => ({ n, where: n < 20 ? 'https://github.com/a/x' : '' })],
  ['date', (n) => ({ where: n < 20 ? '2020-01-01' : 'soon' })],
  ['date', () => ({ where: '01/02/2020' })],
])('a %s column that a build could not use is only a comment (%#)', async (role, make) => {
  const { folder, text } = await started({ 'a.jsonl': rows(make, 20) });
  expect(text).toContain(`  # ${role}: where # not used. a.jsonl:`);
  await folder.ok('build');
});

test('ids that restart in each file get the file, and projects without a URL get no texts', async () => {
  const table = (project) =>
    `bug.id,revision.id.buggy,revision.id.fixed\n${rows((n) => `${n},${hex(n)},${hex(project + n)}\n`).join('')}`;
  const { folder, text, roles, licenses, promises } = await started({
    'projects/Cli/bugs.csv': table('Cli'),
    'projects/Csv/bugs.csv': table('Csv'),
  });
  expect(roles).toMatchObject({ id: { from: ['$file', 'bug.id'] }, commit: 'revision.id.fixed' });
  expect([licenses, promises.unique]).toEqual([{ texts: false }, true]);
  expect(text).toContain('No URL is known for "Cli" and "Csv"');
  expect((await folder.ok('build', '--offline')).stdout).toContain('6 records from 2 projects');
});

test('an id that two splits share is still a duplicate', async () => {
  const { roles, promises } = await started({
    'train.jsonl': rows((id) => ({ id, a: 1 })),
    'test.jsonl': rows((n) => ({ id: n + 2, a: 2 })),
  });
  expect([roles.id, promises.unique]).toEqual(['id', false]);
});

test('a folder with a file for each project is found whole, whatever the number of records in each', async () => {
  const bug = (n) => ({ repository: `a/x${n}`, commit_hash: hex(n), issues: [{ id: n }] });
  const { folder, corpus } = await started({
    'data/bugs/a-one.json': [bug(1), bug(2)],
    'data/bugs/a-two.json': [bug(3)],
    'data/bugs/a-three.json': JSON.stringify(bug(4), null, 2),
    'settings.json': '{"rules": [{"level": 1}], "name": "x"}',
  });
  expect([corpus, (await folder.json('figures')).records]).toEqual(['data/bugs/*.json', 4]);
});

test('a file keyed by id is found, and its key is the id', async () => {
  const { roles, corpus } = await started({ 'bugs.json': '{"b1": {"repo": "a/x"}, "b2": {"repo": "a/y"}}' });
  expect([corpus, roles]).toEqual(['bugs.json', { id: '$key', project: 'repo' }]);
});

const OWNERS = ['acme', 'zenith', 'zenith'];

test.each([
  [{ from: ['owner', 'project'] }, (owner) => ({ owner, project: 'core' })],
  [{ from: ['org', 'name'] }, (org) => ({ org, name: 'core' })],
  [{ from: ['repo.owner.login', 'repo.name'] }, (login) => ({ repo: { owner: { login }, name: 'core' } })],
  ['repo', (owner) => ({ owner: 'Ada Example', repo: `${owner}/core` })],
  ['repo_url', (owner) => ({ project: 'Core', repo_url: `https://github.com/${owner}/core.git` })],
  ['link', (owner, n) => ({ project: 'core', link: `https://github.com/${owner}/core/pull/${n}` })],
  ['link', (owner, n) => ({ link: `https://github.com/${owner}/core/issues/${n}#issuecomment-1` })],
  ['fix', (owner, n) => ({ fix: `https://api.github.com/repos/${owner}/core/commits/${hex(n)}` })],
])('the project is OWNER/NAME, from %j (%#)', async (setting, make) => {
  const { folder, roles } = await started({ 'a.jsonl': OWNERS.map(make) });
  expect(roles.project).toEqual(setting);
  expect((await folder.json('figures')).byProject.map(({ value }) => value)).toEqual(['zenith/core', 'acme/core']);
});

test('links that only some records have name no project, so that a build still runs', async () => {
  const links = ['https://github.com/a/x/issues/1', 'https://tracker.example.org/browse/X-2'];
  const { folder, roles } = await started({ 'a.jsonl': links.map((issue_url) => ({ issue_url })) });
  expect([roles.project, (await folder.json('figures')).projects]).toEqual([false, null]);
});

test.each([
  ['project,bugid\nCli,1\nCli,2\nCsv,1\nCsv,2\n', { from: ['project', 'bugid'] }, 0],
  ['project,id\nCli,bug-1\nCli,bug-2\nCsv,bug-1\nCsv,bug-2\nCsv,bug-2\n', { from: ['project', 'id'] }, 1],
  ['owner,repo,id\na,x,70\na,x,71\nb,x,71\n', { from: ['owner', 'repo', 'id'] }, 0],
  ['project,bugid\nCli,1\nCli,1\nCsv,2\n', 'bugid', 1],
  ['project,id\nCli,af\nCsv,af\n', 'id', 1],
])('the ids of %j are %j, with %i duplicates', async (table, setting, duplicates) => {
  const { folder, roles } = await started({ 'bugs.csv': table });
  expect([roles.id, (await folder.json('figures')).duplicates]).toEqual([setting, duplicates]);
});
