import { execaSync } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { proxyFor } from '../../../../../src/benchmark/languages/download/proxies.ts';
import { Folder } from '../../../../support/folder.ts';
import { basic, firstFile, openIndex, page, refusal, serve, status, versions, WHEEL } from './index-server.ts';

const DEMO = { '/simple/demo/': page(WHEEL) };
let folder: Folder;
let tls: object;

beforeAll(() => {
  folder = new Folder({ 'trusted/notes': 'No certificate is here.' });
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key'];
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execaSync('openssl', ['req', '-x509', ...key, ...subject, '-out', 'trusted/cert'], { cwd: folder.root });
  tls = { key: folder.read('key'), cert: folder.read('trusted/cert') };
  folder.write({ client: tls.key + tls.cert });
});

describe('credentials', () => {
  test("go to the index's origin alone", async () => {
    const files = await serve({ '/linked/demo-2.zip': 'two', '/redirected': 'one' });
    const server = await serve({
      '/simple/demo/': page(`/${WHEEL}`, `${files.origin}/linked/demo-2.zip`),
      [`/${WHEEL}`]: status(302, { location: `${files.origin}/redirected` }),
    });
    const index = openIndex(`http://me:p%40ss@${server.host}/simple`);
    const saved = new Folder();
    for (const { version, files } of await index.releases('demo')) await index.download(files[0], saved.path(version));
    expect(saved.contents()).toEqual({ '1.0': 'one', 2: 'two' });
    expect(server.requests.map(({ authorization }) => authorization)).toEqual([basic('me:p@ss'), basic('me:p@ss')]);
    expect(files.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
  });

  test('are sent again when a redirect through a proxy leads back to the index', async () => {
    const [server, other] = [await serve(), await serve()];
    const proxy = await serve({
      [`${server.url}/demo/`]: status(302, { location: `http://you:dummy@${other.host}/sign` }),
      [`${other.origin}/sign`]: status(302, { location: `${server.origin}/signed/` }),
      [`${server.origin}/signed/`]: page(WHEEL),
    });
    const index = openIndex(`http://me:dummy@${server.host}/simple`, { HTTP_PROXY: proxy.host });
    expect((await firstFile(index)).url).toBe(`${server.origin}/signed/${WHEEL}`);
    expect(proxy.requests.map(({ host, authorization }) => [host, authorization])).toEqual([
      [server.host, basic('me:dummy')],
      [other.host, undefined],
      [server.host, basic('me:dummy')],
    ]);
  });

  test('are those of the index that listed the file, where two share an origin', async () => {
    const server = await serve({ '/b/demo/': page(`/${WHEEL}`), [`/${WHEEL}`]: 'content' });
    const index = openIndex(`http://b:2@${server.host}/b`, { UV_INDEX: `http://a:1@${server.host}/a` });
    await index.download(await firstFile(index), new Folder().path('a.whl'));
    expect(server.requests.map(({ authorization }) => authorization)).toEqual(['a:1', 'b:2', 'b:2'].map(basic));
  });
});

describe('certificates', () => {
  test.each([
    ['SSL_CERT_FILE', 'trusted/cert'],
    ['SSL_CERT_DIR', 'trusted'],
    ['PIP_CERT', 'trusted/cert'],
    ['REQUESTS_CA_BUNDLE', 'trusted/cert'],
    ['NODE_EXTRA_CA_CERTS', 'trusted/cert'],
  ])('%s is trusted', async (name, path) => {
    const server = await serve(DEMO, tls);
    expect(await versions(openIndex(server.url, { [name]: folder.path(path) }))).toEqual(['1.0']);
  });

  test('an unknown one is refused, unless its host is allowed to be insecure', async () => {
    const server = await serve(DEMO, tls);
    expect(await refusal(versions(openIndex(server.url, { UV_INSECURE_HOST: '127.0.0.1:1' })))).toMatch(
      /self.signed.*Set SSL_CERT_FILE/,
    );
    for (const env of [{ UV_INSECURE_HOST: server.origin }, { PIP_TRUSTED_HOST: 'a.invalid 127.0.0.1' }]) {
      expect(await versions(openIndex(server.url, env))).toEqual(['1.0']);
    }
  });

  test("the client's is sent", async () => {
    const server = await serve(DEMO, { ...tls, ca: tls.cert, requestCert: true });
    const listWith = (env) => versions(openIndex(server.url, { SSL_CERT_FILE: folder.path('trusted/cert'), ...env }));
    expect(await listWith({ SSL_CLIENT_CERT: folder.path('client') })).toEqual(['1.0']);
    expect(await listWith({ PIP_CLIENT_CERT: folder.path('client') })).toEqual(['1.0']);
    expect(await refusal(listWith({}))).toContain(`the connection to ${server.host} failed`);
    expect(await refusal(listWith({ SSL_CLIENT_CERT: folder.path('key') }))).toContain(
      'SSL_CLIENT_CERT names no usable',
    );
    expect(await refusal(listWith({ PIP_CERT: folder.path('absent') }))).toContain(
      'PIP_CERT names a file that cannot be read',
    );
  });
});

describe('proxies', () => {
  test('plain HTTP goes through the proxy, with its credentials', async () => {
    const server = await serve();
    const proxy = await serve({ [`${server.url}/demo/`]: page(WHEEL) });
    expect(await versions(openIndex(server.url, { HTTP_PROXY: `me:secret@${proxy.host}` }))).toEqual(['1.0']);
    expect(proxy.requests).toMatchObject([{ 'proxy-authorization': basic('me:secret') }]);
    expect(server.requests).toEqual([]);
  });

  test('HTTPS goes through a tunnel, and a refusal names the proxy settings', async () => {
    const [server, proxy] = [await serve(DEMO, tls), await serve()];
    proxy.http.on('connect', ({ headers }, socket) => {
      if (!headers['proxy-authorization']) return socket.end('HTTP/1.1 407 Who\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      server.http.emit('connection', socket);
    });
    const through = (url) =>
      versions(openIndex(server.url, { https_proxy: url, SSL_CERT_FILE: folder.path('trusted/cert') }));
    expect(await through(`http://me:secret@${proxy.host}`)).toEqual(['1.0']);
    expect(await refusal(through(proxy.origin))).toMatch(/407.*Check HTTPS_PROXY/);
  });

  test.each([
    ['https://a.corp.invalid', 'b.invalid, corp.invalid', false],
    ['https://corp.invalid', '.corp.invalid', false],
    ['https://notcorp.invalid', 'corp.invalid,', true],
    ['https://corp.invalid', 'corp.invalid:443', false],
    ['https://corp.invalid:8443', 'corp.invalid:443', true],
    ['https://corp.invalid', '*', false],
    ['https://127.0.0.1', '127.0.0.0/8', false],
    ['https://corp.invalid', '127.0.0.0/8', true],
    ['https://[::1]', '::1', false],
  ])('%s with NO_PROXY=%s uses the proxy: %s', (url, NO_PROXY, isProxied) => {
    expect(proxyFor(new URL(url), undefined, { ALL_PROXY: 'proxy.invalid:3128', NO_PROXY })?.host).toBe(
      isProxied ? 'proxy.invalid:3128' : undefined,
    );
  });

  test('a wrong proxy is reported even if only a redirect needs it', async () => {
    const other = await serve();
    const server = await serve({ '/simple/demo/': status(302, { location: other.url }) });
    const index = openIndex(server.url, { HTTP_PROXY: `socks5://${other.host}`, NO_PROXY: server.host });
    expect(await refusal(versions(index))).toContain('HTTP_PROXY is not the URL of an HTTP proxy');
  });

  test("pip's proxy comes before the variables, and must be an HTTP proxy", async () => {
    const server = await serve();
    const index = openIndex(server.url, { PIP_PROXY: `socks5://me:secret@${server.host}`, HTTP_PROXY: server.origin });
    expect(await refusal(versions(index))).toBe(
      'PIP_PROXY is not the URL of an HTTP proxy. Write it as http://HOST:PORT, or unset it.',
    );
  });
});
