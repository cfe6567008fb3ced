import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { execaSync } from 'execa';
import { expect, inject, onTestFinished, test } from 'vitest';
import { History } from '../../../src/dataset/upstream/history.ts';
import { Retries } from '../../../src/dataset/upstream/retries.ts';
import { Folder } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { canRunTests, datasetOf, FLIPS, returning, testFile, verdictsOf } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

/** Adds a commit to a project, which is made if need be. `{ commit }` is a submodule. */
function project(upstream, name, files, parent) {
  const gitDir = upstream.path(`${name}.git`);
  upstream.git('init', '-q', '--bare', '--template=', gitDir);
  const entries = Object.entries(files).map(([path, content]) =>
    content.commit
      ? `M 160000 ${content.commit} ${path}\n`
      : `M 100644 inline ${path}\ndata ${content.length}\n${content}\n`,
  );
  const input = `commit refs/heads/main\nmark :1\ncommitter T <t@example.com> 0 +0000\ndata 0\n${parent ? `from ${parent}\n` : ''}${entries.join('')}\nget-mark :1\n`;
  return { gitDir, commit: execaSync('git', ['fast-import', '--quiet'], { cwd: gitDir, input }).stdout };
}

const gitmodules = (urls) =>
  Object.entries(urls)
    .map(([path, url]) => `[submodule "${path}"]\n\tpath = ${path}\n\turl = ${url}\n`)
    .join('');

async function checkOut({ gitDir, commit }, { protocols = ['https'], patch, ...origin }) {
  const folder = new Folder();
  const config = { licenses: { protocols, timeout: 10 } };
  const retries = new Retries(() => {}, 1);
  const history = new History(gitDir).withScratch(folder.path('scratch'), {
    project: 'a/x',
    config,
    retries,
    ...origin,
  });
  const paths = await history.checkOut(patch ? await history.applyPatch(commit, patch) : commit, folder.path('out'));
  return { out: folder.sub('out'), missing: Object.fromEntries(paths.map((path) => [path, history.whyMissing(path)])) };
}

const CONTENT = 'the real content';
const oidOf = (text) => createHash('sha256').update(text).digest('hex');
const pointer = (text) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${oidOf(text)}\nsize ${text.length}\n`;
const stored = (text) => `a/x.git/lfs/objects/${oidOf(text).replace(/(..)(..).*/, '$1/$2/$&')}`;
const LFS = { '.gitattributes': '*.bin filter=lfs\n', 'data/a.bin': pointer(CONTENT) };

test('submodules come from the mirror, at any depth, and one that it lacks is named', async () => {
  const upstream = new Upstream();
  const inner = project(upstream, 'b/inner', { f: 'inner' });
  const outer = project(upstream, 'a/outer', {
    ...{ f: 'outer', inner, lost: { commit: '1'.repeat(40) } },
    '.gitmodules': gitmodules({ inner: 'git@github.com:b/inner.git', lost: 'https://github.com/b/lost' }),
  });
  const top = project(upstream, 'a/x', {
    'v/outer': outer,
    stray: inner,
    '.gitmodules': gitmodules({ 'v/outer': '../outer.git' }),
  });
  const { out, missing } = await checkOut(top, { mirror: upstream.root });
  expect([out.read('v/outer/f'), out.read('v/outer/inner/f')]).toEqual(['outer', 'inner']);
  expect(missing).toEqual({
    stray: 'the submodule stray could not be had (its address is not known)',
    'v/outer/lost': expect.stringContaining('the mirror lacks b/lost at 11111111'),
  });
});

test('a submodule is fetched only by an allowed protocol, and offline only from the cache', async () => {
  const upstream = new Upstream();
  const server = await serveGit(upstream.root);
  const data = project(upstream, 'a/data', { f: 'data' });
  const top = project(upstream, 'a/x', {
    data,
    local: data,
    '.gitmodules': gitmodules({ data: '../data.git', local: data.gitDir }),
  });
  const url = `${server.url}/a/x.git`;
  expect((await checkOut(top, { url })).missing.data).toContain('licenses.protocols');
  expect((await checkOut(top, { url, protocols: ['http'], offline: true })).missing.data).toContain('offline');
  expect(server.requests).toEqual([]);
  for (const offline of [false, true]) {
    const { out, missing } = await checkOut(top, { url, protocols: ['http'], offline });
    expect([out.read('data/f'), missing]).toEqual(['data', { local: expect.stringContaining('licenses.protocols') }]);
  }
});

test("a Git LFS file comes from the clone's store, unless it is absent or damaged there", async () => {
  const upstream = new Upstream();
  const top = project(upstream, 'a/x', {
    ...LFS,
    'b.bin': pointer('b'),
    'c.bin': pointer('c'),
    'plain.bin': 'p',
    'sample.txt': pointer('d'),
  });
  upstream.write({ [stored(CONTENT)]: CONTENT, [stored('c')]: 'x' });
  const { out, missing } = await checkOut(top, { mirror: upstream.root });
  expect(['data/a.bin', 'plain.bin', 'sample.txt'].map((path) => out.read(path))).toEqual([CONTENT, 'p', pointer('d')]);
  expect(missing).toEqual({ 'b.bin': expect.stringContaining('git lfs fetch'), 'c.bin': expect.any(String) });
});

test.runIf(inject('machine').hasGitLfs)("a Git LFS file is downloaded from the project's server", async () => {
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end(CONTENT);
    const { objects } = JSON.parse(Buffer.concat(await request.toArray()));
    const answer = ({ oid }) =>
      oid === oidOf(CONTENT)
        ? { actions: { download: { href: `${url}/content` } } }
        : { error: { code: 404, message: 'No such object' } };
    response.setHeader('content-type', 'application/vnd.git-lfs+json');
    response.end(JSON.stringify({ objects: objects.map((object) => ({ ...object, ...answer(object) })) }));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/a/x.git`;
  const top = project(new Upstream(), 'a/x', { ...LFS, 'b.bin': pointer('b') });
  expect((await checkOut(top, { url })).missing['data/a.bin']).toContain('licenses.protocols');
  const { out, missing } = await checkOut(top, { url, protocols: ['http'] });
  expect([out.read('data/a.bin'), missing]).toEqual([CONTENT, { 'b.bin': expect.stringContaining('No such object') }]);
});

test('a file for which a patch says only "Binary files differ" is missing, never stale', async () => {
  const top = project(new Upstream(), 'a/x', { ...LFS, changed: 'old', deleted: 'old', plain: 'old' });
  const patch = [
    'diff --git "a/n\\303\\251w" "b/n\\303\\251w"\nnew file mode 100644\nindex 0000000..1234567',
    'Binary files /dev/null and "b/n\\303\\251w" differ',
    'diff --git a/changed b/changed\nindex 1234567..2345678 100644\nBinary files a/changed and b/changed differ',
    'diff --git a/deleted b/deleted\ndeleted file mode 100644\nindex 1234567..0000000',
    'Binary files a/deleted and /dev/null differ',
    'Binary files old/plain and new/plain differ',
  ].join('\n');
  const { out, missing } = await checkOut(top, { patch, offline: true });
  expect(Object.keys(missing)).toEqual(['changed', 'néw', 'plain', 'data/a.bin']);
  expect(missing.changed).toBe('the patch says only "Binary files differ" for changed');
  expect(out.list()).toEqual(['.gitattributes', 'data/a.bin']);
});

test.runIf(canRunTests)(
  '`verify` passes with what could be had, and skips a test that needs what could not',
  async () => {
    const upstream = new Upstream();
    const data = project(upstream, 'a/data', { f: 'data' });
    const files = {
      ...LFS,
      'b.bin': pointer('b'),
      sub: data,
      lost: data,
      '.gitmodules': gitmodules({ sub: '../data', lost: '../lost' }),
    };
    const parent = project(upstream, 'a/x', { ...files, ...returning(0) }).commit;
    upstream.write({ [stored(CONTENT)]: CONTENT });
    const tests = testFile({
      had: `assert open("sub/f").read() + open("data/a.bin").read() == "data${CONTENT}"; ${FLIPS}`,
      lost: 'open("lost/f")',
    });
    const { commit } = project(upstream, 'a/x', { ...returning(1), 'test_m.py': tests }, parent);
    const folder = datasetOf(
      ['had', 'lost'].map((id) => ({ id, repo: 'a/x', commit, fail_to_pass: [`test_m.py::test_${id}`] })),
    );
    const { had, lost } = verdictsOf(await folder.json('verify', '--no-install', ...upstream.flags));
    expect([had, lost]).toEqual([expect.stringMatching(/^PASS/), expect.stringMatching(/^SKIP .* could not be had/)]);
  },
);
