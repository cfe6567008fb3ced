import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

/**
 * `git http-backend` on the loopback address. Set `fault` to a function of the request that gives an HTTP status,
 * `{ status, headers, body }`, `{ err }` for the protocol's ERR line, 'stall' or 'cut'.
 */
export async function serveGit(root, { filters = true, protocol2 = true } = {}) {
  const state = { url: '', requests: [], fault: (_request) => undefined };
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    const raw = await buffer(request);
    const body = request.headers['content-encoding'] === 'gzip' ? gunzipSync(raw) : raw;
    const wants = [...body.toString().matchAll(/want (\w{40,64})/g)].map(([, id]) => id);
    const seen = { path: url.pathname, wants, host: request.headers.host, login: request.headers.authorization };
    state.requests.push(seen);
    const fault = state.fault(seen);
    if (fault === 'stall') return;
    if (typeof fault === 'number') return response.writeHead(fault, { 'www-authenticate': 'Basic' }).end();
    if (fault?.status)
      return response.writeHead(fault.status, { 'content-type': 'text/plain', ...fault.headers }).end(fault.body);
    if (fault?.err) {
      const line = `${(fault.err.length + 8).toString(16).padStart(4, '0')}ERR ${fault.err}`;
      const type = `application/x-git-upload-pack-${request.method === 'GET' ? 'advertisement' : 'result'}`;
      return response.writeHead(200, { 'content-type': type }).end(line);
    }

    const { stdout } = await execa('git', ['-c', `uploadpack.allowFilter=${filters}`, 'http-backend'], {
      input: body,
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
      env: {
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: protocol2 ? request.headers['git-protocol'] : '',
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
      },
    });
    const output = Buffer.from(stdout);
    const split = output.indexOf('\r\n\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      output
        .toString('latin1', 0, split)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    const content = output.subarray(split + 4);
    response.writeHead(Number.parseInt(Status, 10), headers);
    if (fault === 'cut') response.write(content.subarray(0, content.length - 60), () => response.destroy());
    else response.end(content);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  state.url = `http://127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return Object.assign(state, { close, http: server });
}
