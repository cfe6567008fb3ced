import { createServer } from 'node:http';
import { TLSSocket } from 'node:tls';
import { execaSync } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { Folder } from './folder.ts';

/** Adds git settings for the rest of the test. */
export function setGitConfig(settings) {
  for (const [key, value] of Object.entries(settings)) {
    const index = Number(process.env.GIT_CONFIG_COUNT ?? 0);
    vi.stubEnv(`GIT_CONFIG_KEY_${index}`, key);
    vi.stubEnv(`GIT_CONFIG_VALUE_${index}`, value);
    vi.stubEnv('GIT_CONFIG_COUNT', String(index + 1));
  }
}

let pem: string | undefined;

/**
 * Makes a loopback git server answer every https URL, github.com's included. It does so as git's proxy, which ends each
 * tunnel itself and opens no connection.
 */
export async function answerHttps(server) {
  if (!pem) {
    const folder = new Folder();
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key'];
    execaSync('openssl', ['req', '-x509', ...key, '-subj', '/CN=test', '-out', 'cert'], { cwd: folder.root });
    pem = folder.read('key') + folder.read('cert');
  }
  const proxy = createServer().on('connect', (_request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    server.http.emit('connection', new TLSSocket(socket, { isServer: true, key: pem, cert: pem }));
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void proxy.close());
  setGitConfig({
    'http.proxy': `http://127.0.0.1:${proxy.address().port}`,
    'http.sslVerify': 'false',
    'protocol.https.allow': 'always',
  });
}
