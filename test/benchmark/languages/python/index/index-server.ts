import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { devNull } from 'node:os';
import { onTestFinished } from 'vitest';
import { IndexError, PackageIndex } from '../../../../../src/benchmark/languages/python/index/package-index.ts';

export const WHEEL = 'demo-1.0-py3-none-any.whl';

/** Serves each path's text, or calls its function. Any other path is a 404. With `tls`, it serves HTTPS. */
export async function serve(routes = {}, tls = undefined) {
  const requests = [];
  const listener = (request, response) => {
    requests.push({ path: request.url, ...request.headers });
    const route = routes[request.url] ?? status(404);
    if (typeof route === 'function') route(response, request);
    else response.end(route);
  };
  const http = tls ? createSecureServer(tls, listener) : createServer(listener);
  await new Promise((resolve) => http.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => http.close().closeAllConnections());
  const host = `127.0.0.1:${http.address().port}`;
  const origin = `${tls ? 'https' : 'http'}://${host}`;
  return {
    http,
    host,
    origin,
    url: `${origin}/simple`,
    routes,
    requests,
    paths: () => requests.map(({ path }) => path),
  };
}

export const status =
  (code, headers = {}) =>
  (response) =>
    response.writeHead(code, headers).end();

/** An HTML page of dated links. */
export const page = (...links) =>
  links.map((link) => `<a href="${link}" data-upload-time="2020-01-02T03:04:05Z">file</a>`).join('\n');

/** Opens an index that reads none of this machine's settings. */
export function openIndex(url, env = {}) {
  const isolated = { HOME: process.env.TEST_HOME, UV_NO_CONFIG: '1', PIP_CONFIG_FILE: devNull };
  const index = new PackageIndex({ ...isolated, UV_DEFAULT_INDEX: url, ...env }, { retryDelayMs: 1 });
  onTestFinished(() => index.close());
  return index;
}

export const versions = async (index, name = 'demo') => (await index.releases(name)).map(({ version }) => version);

export const firstFile = async (index) => (await index.releases('demo'))[0].files[0];

/** The message of the IndexError with which a call must fail. */
export async function refusal(promise) {
  const outcome = await promise.catch((error) => error);
  if (!(outcome instanceof IndexError)) throw new Error(`Expected an IndexError, not ${outcome}`);
  return outcome.message;
}

export const basic = (login) => `Basic ${Buffer.from(login).toString('base64')}`;
