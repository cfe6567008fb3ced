import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { roleReader } from '../../../src/dataset/corpus/roles.ts';
import { Folder } from '../../support/folder.ts';

const rolesOf = (fields, config = '') => roleReader(parseConfig(config))(fields, { file: 'a.csv', line: 2 }).role;

test.each([
  [{ owner: 'acme', project: 'core' }, 'acme/core'],
  [{ 'Repo Owner': 'acme', 'Repo Name': 'core.js' }, 'acme/core.js'],
  [{ org: 'acme', repo: 'acme/core' }, 'acme/core'],
  [{ org: 'acme', repo: 'https://github.com/acme/core' }, 'acme/core'],
  [{ owner: 'Ada Example', project: 'core' }, 'core'],
  [{ owner: null, project: 'core' }, 'core'],
  [{ owner: { id: 1 }, project: 'core' }, 'core'],
  [{ pr_url: 'https://github.com/acme/core/pull/7/files' }, 'acme/core'],
  [{ commit_url: '', issue_url: 'https://api.github.com/repos/acme/core/issues/7' }, 'acme/core'],
  [{ commit_url: 'https://codeberg.org/acme/core/commit/0123abc' }, 'codeberg.org/acme/core'],
  [{ pull_request_url: 'https://bitbucket.org/acme/core/pull-requests/7' }, 'bitbucket.org/acme/core'],
  [{ url: 'https://github.com/acme/core/pull/7' }, 'acme/core'],
  [{ html_url: 'https://github.com/acme/core/pull/7' }, 'acme/core'],
  [{ pull_request: 'https://github.com/acme/core/pull/7' }, 'acme/core'],
  [{ pull_request: 7 }, undefined],
  [{ url: 'https://github.com/acme/core/blob/main/a.py' }, undefined],
  [{ issue_url: 'https://tracker.example.org/browse/CORE-7' }, undefined],
  [{ repo: 'acme/core', issue_url: 'https://github.com/acme/tracker/issues/7' }, 'acme/core'],
  [{ repo_url: 'https://github.com/acme/core', issue_url: 'https://github.com/acme/tracker/issues/7' }, 'acme/core'],
])('the project of %j is %s', (fields, project) => expect(rolesOf(fields).project).toBe(project));

test("a page on another host gives the repository's URL too", () => {
  expect(rolesOf({ pr_url: 'https://gitlab.com/acme/tools/core/-/merge_requests/7' })).toEqual({
    project: 'gitlab.com/acme/tools/core',
    url: 'https://gitlab.com/acme/tools/core',
  });
});

test.each([
  [{ project: 'Cli', bugid: '1' }, '', 'Cli/1'],
  [{ owner: 'acme', repo: 'core', bug_id: 1 }, '', 'acme/core/1'],
  [{ project: 'Cli', bugid: '1.0' }, '', 'Cli/1.0'],
  [{ pid: 'Cli', bug_id: 1 }, 'roles: { project: pid }', 'Cli/1'],
  [{ project: 'Cli', bug_id: 'Cli-1' }, '', 'Cli-1'],
  [{ project: 'Cli', bug_id: 1 }, 'roles: { id: bug_id }', '1'],
  [{ bug_id: 1 }, '', '1'],
])('the id of %j under %j is %s', (fields, config, id) => expect(rolesOf(fields, config).id).toBe(id));

test('a column that the config names is the whole project', () => {
  expect(rolesOf({ owner: 'acme', project: 'core' }, 'roles: { project: project }').project).toBe('core');
});

test('with no roles set, bugs that each project numbers from 1 are no duplicates, and a repeated row is', async () => {
  const rows = ['acme', 'zenith', 'other'].flatMap((owner) => [1, 2, 3, 4, 5].map((n) => `${owner},core,${n}\n`));
  const table = `owner,project,bugid\n${rows.join('')}`;
  const folder = new Folder({ 'bugs.csv': table, 'datasheet.yaml': 'corpus: bugs.csv\n' });
  expect(await folder.json('figures')).toMatchObject({ records: 15, projects: 3, duplicates: 0 });
  folder.write({ 'bugs.csv': table + rows[0] });
  expect(await folder.json('figures')).toMatchObject({ duplicates: 1 });
});

test.each([
  ['issue_url', ''],
  ['url', 'https://example.org/a-page'],
])('links in %s give projects only if every record has one', async (column, other) => {
  const rows = (last) => `id,${column}\n1,https://github.com/acme/core/pull/1\n2,${last}\n`;
  const folder = new Folder({ 'a.csv': rows(other), 'datasheet.yaml': 'corpus: a.csv\nlicenses: { texts: false }\n' });
  await folder.ok('build');
  expect(await folder.json('figures')).toMatchObject({ records: 2, projects: null });
  folder.write({ 'a.csv': rows('https://github.com/zenith/core/pull/1') });
  await folder.ok('build');
  expect(folder.read('ATTRIBUTION.md')).toMatch(/acme\/core.*zenith\/core/s);
  folder.write({ 'a.csv': rows(other) });
  expect(await folder.run('build')).toMatchObject({
    exit: 2,
    stderr: expect.stringMatching(/a.csv:3.*names no project/),
  });
});
