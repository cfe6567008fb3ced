import { expect, test } from 'vitest';
import { tokenSettings } from '../../../src/dataset/upstream/github-token.ts';
import { Remote } from '../../../src/dataset/upstream/remote.ts';
import { answerHttps, setGitConfig } from '../../support/github-proxy.ts';
import { servedDataset } from '../../support/served.ts';

const TOKEN = 'made-up-token';
const ENCODED = btoa(`x-access-token:${TOKEN}`);

async function github() {
  const { server, upstream, records } = await servedDataset();
  await answerHttps(server);
  upstream.git('init', '-q', '--bare', '--template=', 'scratch');
  /** Fetches once, and gives any error, and each host that was asked with whether it got the token. */
  async function fetch(url, fault = (_request) => undefined) {
    Object.assign(server, { fault, requests: [] });
    const error = await new Remote(url, 10, { run: (_url, attempt) => attempt() }, TOKEN)
      .fetch({ gitDir: upstream.path('scratch'), wants: ['HEAD', records[0].commit] })
      .then(() => undefined, String);
    const asked = server.requests.map(({ host, login }) => (login === `Basic ${ENCODED}` ? `${host} token` : host));
    return { error, asked: [...new Set(asked)] };
  }
  return { fetch };
}

const redirect = (to) => (request) =>
  request.path.startsWith('/old/')
    ? { status: 301, headers: { location: `${to}/a/x/info/refs?service=git-upload-pack` } }
    : undefined;

test('the token goes to github.com, and to no host that a redirect or insteadOf names', async () => {
  const { fetch } = await github();
  setGitConfig({
    'http.https://github.com/old.followRedirects': 'true',
    'url.https://mirror.test/a/.insteadOf': 'https://github.com/mirrored/',
  });
  expect(await fetch('https://github.com/old/x', redirect('https://github.com'))).toEqual({
    asked: ['github.com token'],
  });
  expect(await fetch('https://github.com/old/x', redirect('https://other.test'))).toEqual({
    asked: ['github.com token', 'github.com', 'other.test'],
  });
  expect(await fetch('https://github.com/mirrored/x')).toEqual({ asked: ['mirror.test'] });
});

test('a refused token does not hide a public repository, and no message has the token', async () => {
  const { fetch } = await github();
  const url = 'https://github.com/a/x';
  expect(await fetch(url, ({ login }) => (login ? 401 : undefined))).toEqual({
    asked: ['github.com token', 'github.com'],
  });
  expect((await fetch(url, ({ login }) => (login ? 404 : 401))).error).toContain('deleted, or private and closed');
  const echo = ({ login }) => ({ status: 429, body: `Too many requests by ${login}, ${TOKEN}` });
  expect((await fetch(url, echo)).error).toMatch(/by Basic \[token\], \[token\]$/);
});

test('the token is in no argument, and is not for a URL that only looks like GitHub', () => {
  const { args, env } = tokenSettings('https://github.com/a/x.git', TOKEN);
  expect(Object.values(env)).toEqual([`Authorization: Basic ${ENCODED}`]);
  expect(args.filter((arg) => arg.includes(TOKEN) || arg.includes(ENCODED))).toEqual([]);
  const others = ['http://github.com', 'https://github.com.test', 'https://github.com@a.test', 'https://github.com:8'];
  expect(others.filter((origin) => tokenSettings(`${origin}/a/x`, TOKEN))).toEqual([]);
});
