import { expect, test } from 'vitest';
import { allowedProxies } from '../../../../../src/benchmark/languages/go/modules/download.ts';
import { downloadList } from '../../../../../src/benchmark/languages/go/modules/download-list.ts';
import { moduleOf, readModules } from '../../../../../src/benchmark/languages/go/modules/project.ts';
import { History } from '../../../../../src/dataset/upstream/history.ts';
import { Upstream } from '../../../../support/upstream.ts';

async function projectOf(files, folder = '.') {
  const upstream = new Upstream();
  const [{ commit: tree }] = upstream.project('a/b', files);
  const history = new History(upstream.path('a/b.git'));
  const module = moduleOf(folder, await readModules({ history, tree, files: await history.files(tree), commit: {} }));
  return { module, list: async () => Object.fromEntries((await downloadList(history, tree, module)).files) };
}

test('the downloader gets only what decides the versions, and no replacement of a module that is not a main one', async () => {
  const { list } = await projectOf({
    'go.mod':
      'module "a.b/m"\r\ngo 1.21\ntoolchain go1.99.0\nrequire (\n\ta.b/c v1.0.0 // indirect\n)\nreplace a.b/d => ./d\n',
    'go.sum': 'a.b/c v1.0.0 h1:x=\n',
    'd/go.mod': 'module a.b/d\nreplace a.b/c => /etc\n',
  });
  expect(await list()).toEqual({
    'go.mod': 'module a.b/m\ngo 1.21\nrequire a.b/c v1.0.0\nreplace a.b/d => ./d\n',
    'go.sum': 'a.b/c v1.0.0 h1:x=\n',
    'd/go.mod': 'module a.b/d\n',
  });
});

test.each([
  ['replace a.b/c => ../c', 'outside the repository'],
  ['replace a.b/c => ./d/../../c', 'outside the repository'],
  ['replace a.b/c v1.0.0 => "/home/c"', 'outside the repository'],
  ['replace a.b/c => "./a\\x2f../../c"', 'not understood'],
])('a go.mod with `%s` is refused', async (line, message) => {
  await expect((await projectOf({ 'go.mod': `module a.b/m\n${line}\n` })).list()).rejects.toThrow(message);
});

test('a module has the workspace that uses it, and no other', async () => {
  const files = {
    'go.work': 'go 1.22\nuse (\n\t./a/\n\t.\n)\n',
    'go.mod': 'module a.b/m\n',
    'a/go.mod': 'module a.b/a\ngo 1.20\n',
    'b/go.mod': 'module a.b/b\n',
    'b/vendor/modules.txt': '',
  };
  const used = await projectOf(files, 'a/d');
  expect(used.module).toMatchObject({ folder: 'a', workFile: 'go.work', goVersions: ['1.20', '1.22'] });
  expect(Object.keys(await used.list())).toEqual(['go.work', 'a/go.mod', 'go.mod']);
  expect((await projectOf(files, 'b')).module).toMatchObject({ path: 'a.b/b', workFile: undefined, isVendored: true });
});

test('a project from before modules has the import path that its own code uses', async () => {
  const { module } = await projectOf({
    'a.go': 'package a\n\nimport (\n\t"github.com/pkg/errors"\n\te "github.com/acme/a/errors"\n)\n',
    'errors/e.go': 'package errors\n',
  });
  expect(module).toMatchObject({ path: 'github.com/acme/a', hasManifest: false });
});

test("only the user's proxies are asked, and never for a module that is private", () => {
  const allowed = (GOPROXY, GONOPROXY = '') => allowedProxies({ GOPROXY, GONOPROXY }, [{ path: 'git.corp.test/a/b' }]);
  expect(allowed('https://a.test|https://b.test,direct,https://c.test')).toBe('https://a.test|https://b.test');
  expect(allowed('https://a.test', 'none,git.corp.test/other')).toBe('https://a.test');
  for (const value of ['direct', 'off']) expect(() => allowed(value)).toThrow('GOPROXY names none');
  expect(() => allowed('https://a.test', 'x.test,*.corp.test')).toThrow('keeps git.corp.test/a/b from it');
});
