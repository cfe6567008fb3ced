import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../../../src/dataset/text/digest.ts';
import { Folder } from '../../../../support/folder.ts';
import { firstFile, openIndex, page, refusal, serve, status, versions, WHEEL } from './index-server.ts';

const inTurn =
  (...answers) =>
  (response) =>
    (answers.length > 1 ? answers.shift() : answers[0])(response);
const text = (body) => (response) => response.end(body);
const cutShort = (response) =>
  response.writeHead(200, { 'content-length': 99 }).write('part', () => response.destroy());

describe('releases', () => {
  test('reads a gzipped JSON page once, and dates a release by its first upload in UTC', async () => {
    const files = [
      {
        filename: 'My_Demo-1.10-py3-none-any.whl',
        url: '../../f/a',
        hashes: { sha256: 'AB' },
        'requires-python': '>=3.8',
        yanked: 'broken',
        'upload-time': '2021-06-01T00:00:00.123456Z',
      },
      {
        filename: 'my-demo-1.10.0.tar.gz',
        url: 'b',
        hashes: {},
        'requires-python': null,
        'upload-time': '2021-05-01T23:30:00-02:00',
      },
      { filename: 'my.demo-1.9.zip', url: 'c', hashes: {}, yanked: false, 'upload-time': '2020-01-01T00:00:00Z' },
    ];
    const server = await serve({
      '/simple/my-demo/': (response) =>
        response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(JSON.stringify({ files }))),
    });
    const index = openIndex(server.url);
    const [releases] = await Promise.all([index.releases('My_Demo'), index.releases('my.demo')]);
    expect(releases).toEqual([
      {
        version: '1.9',
        day: '2020-01-01',
        files: [{ filename: 'my.demo-1.9.zip', url: `${server.url}/my-demo/c`, kind: 'sdist', isYanked: false }],
      },
      {
        version: '1.10',
        day: '2021-05-02',
        files: [
          {
            filename: files[0].filename,
            url: `${server.origin}/f/a`,
            kind: 'wheel',
            sha256: 'ab',
            requiresPython: '>=3.8',
            isYanked: true,
          },
          { filename: files[1].filename, url: `${server.url}/my-demo/b`, kind: 'sdist', isYanked: false },
        ],
      },
    ]);
    expect(server.paths()).toEqual(['/simple/my-demo/']);
  });

  test('reads an HTML page relative to where it redirects, and to its base', async () => {
    const server = await serve({
      '/simple/demo/': status(301, { location: '/moved/demo/' }),
      '/moved/demo/': `<!-- <a href="demo-9.zip"> --><base href="../files/">
        <A data-requires-python=">=3.6,&lt;4,!&#61;3.7&#x2e;*" data-yanked
           HREF='demo-1.0%2Bcpu.tgz?a=1&amp;b=2#sha256=ab'>x</A><a href=demo-2.tar.bz2#md5=cd>y</a>`,
    });
    const files = (await openIndex(server.url).releases('demo')).flatMap((release) => release.files);
    expect(files).toEqual([
      {
        filename: 'demo-1.0+cpu.tgz',
        url: `${server.origin}/moved/files/demo-1.0%2Bcpu.tgz?a=1&b=2`,
        kind: 'sdist',
        sha256: 'ab',
        requiresPython: '>=3.6,<4,!=3.7.*',
        isYanked: true,
      },
      {
        filename: 'demo-2.tar.bz2',
        url: `${server.origin}/moved/files/demo-2.tar.bz2`,
        kind: 'sdist',
        isYanked: false,
      },
    ]);
  });

  test("keeps only the project's own wheels and source distributions, with safe names and remote links", async () => {
    const kept = ['demo-1.0-1b-py3-none-any.whl', 'Demo-2.0-RC1.tar.gz'];
    const others = [
      'demo-3-py2.7.egg',
      'demo-4.win32.exe',
      'demo-5.linux-x86_64.tar.gz',
      'demo-extra-6.zip',
      'demo-7.whl',
    ];
    const unsafe = ['demo-8-py3-none-a%2F..%2Fb.whl', 'demo-9%0A.zip', 'file:///demo-10.zip', 'http://[/demo-11.zip'];
    const server = await serve({ '/simple/demo/': page(...kept, ...others, ...unsafe) });
    const index = openIndex(server.url);
    expect(await versions(index)).toEqual(['1.0', '2.0rc1']);
    expect(await versions(index, 'a/b')).toEqual([]);
    expect(server.paths()).toEqual(['/simple/demo/']);
  });

  test('dates releases by the JSON API beside the index, if it has one', async () => {
    const server = await serve({
      '/api/simple/demo/': '<a href="demo-1.zip"></a><a href="demo-2.zip"></a>',
      '/api/pypi/demo/json': JSON.stringify({
        releases: { 1: [{ filename: 'demo-1.zip', upload_time: '2019-03-04T23:59:00' }] },
      }),
    });
    const days = async () => (await openIndex(`${server.origin}/api/simple`).releases('demo')).map(({ day }) => day);
    expect(await days()).toEqual(['2019-03-04', undefined]);
    for (const answer of [status(403), '<p>Sign in</p>']) {
      server.routes['/api/pypi/demo/json'] = answer;
      expect(await days()).toEqual([undefined, undefined]);
    }
  });

  test('takes a project from the first index that has it, and stops at one that refuses', async () => {
    const extra = await serve({ '/simple/demo/': page('demo-1.zip'), '/simple/locked/': status(401) });
    const main = await serve({ '/simple/demo/': page('demo-2.zip'), '/simple/other/': page('other-3.zip') });
    const index = openIndex(main.url, { UV_INDEX: extra.url });
    expect([await versions(index), await versions(index, 'other'), await versions(index, 'none')]).toEqual([
      ['1'],
      ['3'],
      [],
    ]);
    expect(await refusal(index.releases('locked'))).toMatch(/401 Unauthorized\. Check the credentials/);
    expect(main.paths()).toEqual(['/simple/other/', '/simple/none/']);
  });

  test.each([
    ['403', status(403)],
    ['an empty page', ''],
    ['an empty list in JSON', '{"files": []}'],
    ['a page that links to no release', page('../', 'other-1.zip')],
  ])('asks the next index if an extra one answers with %s', async (_, answer) => {
    const [extra, main] = [
      await serve({ '/simple/demo/': answer }),
      await serve({ '/simple/demo/': page('demo-2.zip') }),
    ];
    expect(await versions(openIndex(main.url, { UV_INDEX: extra.url }))).toEqual(['2']);
  });

  test('takes 403 for a refusal if it comes from the default index, or in answer to a login', async () => {
    const [locked, open] = [await serve({ '/simple/demo/': status(403) }), await serve()];
    for (const index of [
      openIndex(locked.url),
      openIndex(open.url, { UV_INDEX: `http://me:dummy@${locked.host}/simple` }),
    ])
      expect(await refusal(index.releases('demo'))).toMatch(/403 Forbidden\. Check the credentials/);
    expect(open.paths()).toEqual([]);
  });

  test('retries a busy index and a broken connection', async () => {
    const answers = [
      status(429, { 'retry-after': '1' }),
      (response) => response.destroy(),
      cutShort,
      text(page(WHEEL)),
    ];
    const server = await serve({ '/simple/demo/': inTurn(...answers) });
    expect(await versions(openIndex(server.url))).toEqual(['1.0']);
  });

  test.each([
    ['answered 503 Service Unavailable. Run the command again later', status(503), 4],
    ['the answer is not a list of files', '{"message": "hello"}', 1],
    ['redirected to an address that is not HTTP', status(302, { location: 'file:///demo/' }), 1],
    ['redirected to an address that is not HTTP', status(302, { location: 'http://[' }), 1],
    ['redirected more than 10 times', status(302, { location: '.' }), 11],
  ])('reports "%s"', async (cause, answer, requests) => {
    const server = await serve({ '/simple/demo/': answer });
    const message = await refusal(openIndex(`http://me:secret@${server.host}/simple`).releases('demo'));
    expect(message).toContain(`Cannot list demo in the package index ${server.url}/: `);
    expect(message).toContain(cause);
    expect(message).not.toContain('secret');
    expect(server.requests).toHaveLength(requests);
  });

  test('asks nothing when no-index is set', async () => {
    const server = await serve();
    const index = openIndex(undefined, { PIP_INDEX_URL: server.url, PIP_NO_INDEX: 'yes' });
    expect(await refusal(index.releases('demo'))).toContain('no-index is set (PIP_NO_INDEX)');
    expect(server.requests).toEqual([]);
  });

  test('ends a request that is under way when it is closed', async () => {
    const server = await serve({ '/simple/demo/': () => void index.close() });
    const index = openIndex(server.url);
    expect(await refusal(index.releases('demo'))).toContain('Cannot list demo');
    expect(server.requests).toHaveLength(1);
  });
});

describe('download', () => {
  const serveWheel = (answer) =>
    serve({ '/simple/demo/': page(`/${WHEEL}#sha256=${sha256('content')}`), [`/${WHEEL}`]: answer });

  test('starts again after a broken transfer, and lets two clients save the same file at once', async () => {
    const server = await serveWheel(inTurn(cutShort, text('content')));
    const folder = new Folder();
    const save = async (index) => index.download(await firstFile(index), folder.path('new/a.whl'));
    await Promise.all([1, 2].map(() => save(openIndex(server.url))));
    expect(folder.contents()).toEqual({ 'new/a.whl': 'content' });
  });

  test.each([
    [`its SHA-256 is ${sha256('changed')}`, 'changed'],
    ['answered 404', status(404)],
    ['the connection to', cutShort],
  ])('leaves the folder as it was when %s', async (cause, answer) => {
    const index = openIndex((await serveWheel(answer)).url);
    const folder = new Folder({ 'a.whl': 'before' });
    expect(await refusal(index.download(await firstFile(index), folder.path('a.whl')))).toContain(cause);
    expect(folder.contents()).toEqual({ 'a.whl': 'before' });
  });

  test('does not blame the index for a path that cannot be written', async () => {
    const index = openIndex((await serveWheel(cutShort)).url);
    const path = new Folder({ file: '' }).path('file/a.whl');
    await expect(index.download(await firstFile(index), path)).rejects.toMatchObject({ syscall: 'mkdir' });
  });

  test('reads an index in a local folder', async () => {
    const folder = new Folder({ 'my index/demo/index.html': page(WHEEL), [`my index/demo/${WHEEL}`]: 'content' });
    const index = openIndex(pathToFileURL(folder.path('my index')).href);
    await index.download(await firstFile(index), folder.path('a.whl'));
    expect(folder.read('a.whl')).toBe('content');
    expect(await index.releases('other')).toEqual([]);
  });
});

test('the id depends on the indexes, but not on their credentials', () => {
  const id = (url, env) => openIndex(url, env).id();
  expect(id('https://me:secret@a.invalid/simple/')).toBe(id('https://a.invalid/simple'));
  expect(id('https://a.invalid/simple', { UV_INDEX: 'https://b.invalid' })).not.toBe(id('https://a.invalid/simple'));
});
