import { expect, test, vi } from 'vitest';
import { Folder } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { licenseText, MIT, Upstream } from '../../support/upstream.ts';

const HTTP = 'licenses:\n  protocols: [http]\n';

async function served(options = {}, config = '') {
  const upstream = new Upstream();
  const server = await serveGit(upstream.root, options);
  const cite = (repo, ...trees) =>
    upstream.project(repo, ...trees).map((record) => ({ ...record, repo_url: `${server.url}/${repo}.git` }));
  const records = cite(
    'a/x',
    { LICENSE: MIT },
    { LICENSE: licenseText('MIT', '2021 X'), NOTICE: 'Note.' },
    { LICENSE: MIT },
  );
  const folder = new Folder({ 'oracles.jsonl': records.slice(0, 2), 'datasheet.yaml': HTTP + config });
  const wanted = () => server.requests.splice(0).flatMap(({ wants }) => wants);
  return { upstream, server, cite, records, folder, wanted };
}

test('only the cited commits and their licence files are fetched, and only once', async () => {
  const { server, records, folder, wanted } = await served();
  await folder.ok('build');
  expect(folder.texts()).toHaveLength(3);
  expect(server.requests).toHaveLength(4);
  expect(wanted()).toHaveLength(2 + 3);

  await folder.ok('build');
  expect(server.requests).toEqual([]);

  await folder.append(records[2]).run('check');
  expect(server.requests).toEqual([]);
  await folder.ok('build');
  expect(wanted().filter((id) => records.some(({ commit }) => commit === id))).toEqual([records[2].commit]);
});

test.each([
  ['lacks filters', { filters: false }],
  ['sends nothing by id', { filters: false, protocol2: false }],
  ['filters, but sends no single files', { protocol2: false }],
])('a server that %s still gives the texts', async (_, options) => {
  const { folder, records } = await served(options);
  await folder.ok('build');
  expect(folder.texts()).toHaveLength(3);
  await folder.append(records[2]).ok('build');
});

test.each([429, 500, 'cut'])('a passing %s is tried again', async (fault) => {
  const { server, folder } = await served();
  let left = 1;
  server.fault = ({ wants }) => (wants.length > 0 && left-- > 0 ? fault : undefined);
  await folder.ok('build');
  expect([left < 0, folder.texts().length]).toEqual([true, 3]);
});

test.each([429, 500, 'cut', 'stall', 'refused'])('a lasting %s is exit 2, and changes nothing', async (fault) => {
  const { server, folder } = await served({}, '  timeout: 1\n');
  const before = folder.contents();
  server.fault = ({ wants }) => (wants.length > 0 ? fault : undefined);
  if (fault === 'refused') server.close();
  expect(await folder.failure(fault === 500 ? 'withhold' : 'build')).toMatchObject({
    code: 'network',
    message: expect.stringContaining('a/x'),
  });
  expect(folder.contents()).toEqual(before);
});

test('a rerun goes on from what had arrived', async () => {
  const { server, cite, folder } = await served();
  folder.append(...cite('b/y', { LICENSE: MIT }));
  server.fault = ({ path }) => (path.startsWith('/b/') ? 503 : undefined);
  await folder.failure('build');
  Object.assign(server, { requests: [], fault: () => undefined });
  await folder.ok('build');
  expect(server.requests.filter(({ path }) => path.startsWith('/a/'))).toEqual([]);
  expect(folder.texts()).toHaveLength(4);
});

test.each([
  [404, 'license-missing'],
  [401, 'license-unreachable'],
  [403, 'license-unreachable'],
])('HTTP %i is %s', async (status, code) => {
  const { server, folder } = await served();
  server.fault = () => status;
  const { exit, codes } = await folder.json('build');
  expect([exit, [...new Set(codes)]]).toEqual([1, [code]]);
});

test('an unknown commit is missing, and does not cost its batch', async () => {
  const { records, folder } = await served();
  const { findings } = await folder.append({ ...records[2], commit: 'f'.repeat(40) }).json('build');
  expect(findings).toMatchObject([
    { code: 'license-missing', line: 3, message: expect.stringContaining('no such commit') },
  ]);
});

test('a record cannot send git anywhere but to https, unless the config allows it', async () => {
  const { server, upstream, records, folder } = await served();
  const urls = [
    records[0].repo_url,
    `file://${upstream.path('a/x.git')}`,
    upstream.path('a/x.git'),
    'ext::sh -c true',
    '--upload-pack=true',
  ];
  folder.write({
    'datasheet.yaml': '',
    'oracles.jsonl': urls.map((repo_url, id) => ({ ...records[0], id, repo: `a/x${id}`, repo_url })),
  });
  expect((await folder.json('build')).codes).toEqual(urls.map(() => 'license-unreachable'));
  expect(server.requests).toEqual([]);
});

test("git's own settings apply, and a hook's variables do not", async () => {
  const { server, records, folder } = await served();
  folder
    .write({ 'datasheet.yaml': '', 'oracles.jsonl': [{ ...records[0], repo_url: 'https://git.example.com/a/x' }] })
    .commit();
  const gitFiles = folder.sub('.git').contents();
  const env = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.${server.url}/.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://git.example.com/',
    GIT_DIR: folder.path('.git'),
    GIT_INDEX_FILE: folder.path('.git/index'),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  await folder.ok('build');
  expect(folder.texts()).toHaveLength(1);
  expect(folder.sub('.git').contents()).toEqual(gitFiles);
});

test('a commit with only a manifest, or with no licence, is fetched once', async () => {
  const { server, cite, folder } = await served({}, '  allow: any\n');
  const records = cite('b/y', { 'package.json': '{"license": "ISC"}' }, {});
  folder.write({ 'oracles.jsonl': records.map(({ license, license_file, ...record }) => record) });
  await folder.ok('build');
  expect(folder.read('ATTRIBUTION.md')).toContain('| ISC<br>NONE | 2 |');
  server.requests.length = 0;
  await folder.ok('build');
  expect(server.requests).toEqual([]);
});
