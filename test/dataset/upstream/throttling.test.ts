import { expect, test, vi } from 'vitest';
import { Throttled, UnclearRefusal } from '../../../src/dataset/upstream/fetch-errors.ts';
import { Remote } from '../../../src/dataset/upstream/remote.ts';
import { Retries } from '../../../src/dataset/upstream/retries.ts';
import { build } from '../../../src/index.ts';
import { servedDataset } from '../../support/served.ts';

const afterRefs = (fault) => (request) => (request.wants.length > 0 ? fault : undefined);

test('each way of throttling is told from a refusal that may be permanent', async () => {
  const { server, upstream, records } = await servedDataset();
  upstream.git('init', '-q', '--bare', '--template=', 'scratch');
  const once = { run: (_url, attempt) => attempt() };
  const failure = (fault) => {
    server.fault = fault;
    const request = { gitDir: upstream.path('scratch'), wants: [records[0].commit] };
    return new Remote(records[0].repo_url, 10, once).fetch(request).catch((error) => error);
  };
  const cases = [
    [afterRefs(401), 'throttled'],
    [afterRefs(403), 'throttled'],
    [afterRefs({ err: 'Downloads are paused for visitors.' }), 'throttled'],
    [() => ({ status: 403, body: 'API rate limit exceeded' }), 'throttled'],
    [() => ({ status: 403, headers: { 'x-ratelimit-remaining': '0' } }), 'throttled'],
    [afterRefs(404), 'transient'],
    [() => ({ err: 'access denied or repository not exported' }), 'unreachable'],
  ];
  const kinds = [];
  for (const [fault] of cases) kinds.push((await failure(fault)).kind);
  expect(kinds).toEqual(cases.map(([, kind]) => kind));
  expect(await failure(() => ({ status: 429, headers: { 'retry-after': '90' } }))).toMatchObject({
    kind: 'throttled',
    retryAfterSeconds: 90,
  });
  expect((await failure(() => 401)).message).toMatch(/either .* private or deleted, or .* throttling.*GH_TOKEN/);
});

test('a 401 on the first request for the files is waited out, since the commits have arrived', async () => {
  const { server, folder } = await servedDataset();
  server.fault = () => (server.requests.length === 3 ? 401 : undefined);
  const notices = [];
  await build({ cwd: folder.root, retryDelayMs: 1, onProgress: ({ notice }) => notice && notices.push(notice) });
  expect(folder.texts()).toHaveLength(1);
  expect(notices).toEqual([expect.stringMatching(/^127.* is throttling fetches .* Waiting 5 s\. .*GH_TOKEN/)]);
});

test('throttling that lasts is exit 2 with how to authenticate, and changes no file', async () => {
  const { server, folder } = await servedDataset();
  const before = folder.contents();
  for (const command of [['build'], ['audit'], ['verify', '--record', '--no-sandbox']]) {
    // The host asks for the longest wait, so that each command tries only twice.
    server.fault = ({ path }) =>
      path.endsWith('/refs') ? undefined : { status: 401, headers: { 'retry-after': '300' } };
    const { code, message } = await folder.failure(...command);
    expect([code, message]).toEqual(['network', expect.stringMatching(/a\/x.*throttling.*GH_TOKEN/)]);
    expect(message).not.toMatch(/deleted|withhold/);
    expect(folder.contents()).toEqual(before);
  }
});

test('the waits last five minutes, hold back every fetch from the host, and are not repeated', async () => {
  const notices = [];
  const retries = new Retries((notice) => notices.push(notice), 0.2);
  const throttled = vi.fn(() => Promise.reject(new Throttled('HTTP 429')));
  const seconds = () => notices.map((notice) => Number(/Waiting (\d+) s/.exec(notice)[1]));
  await expect(retries.run('https://a.test/x', throttled)).rejects.toThrow('a.test is throttling');
  expect(seconds()).toEqual([5, 10, 20, 40, 80, 160]);
  await expect(retries.run('https://a.test/y', throttled)).rejects.toThrow('a.test is throttling');
  expect(throttled).toHaveBeenCalledTimes(7);

  const order = [];
  const attempts = (name, error) =>
    vi
      .fn(async () => order.push(name))
      .mockImplementationOnce(async () => (error ? Promise.reject(error) : order.push(name)));
  const first = retries.run('https://b.test/x', attempts('throttled', new Throttled('HTTP 429', 200)));
  await new Promise(setImmediate);
  await Promise.all([
    first,
    retries.run('https://b.test/y', attempts('same host')),
    retries.run('https://c.test/x', attempts('other host')),
  ]);
  expect([order[0], order.length, seconds().at(-1)]).toEqual(['other host', 3, 200]);
});

test('a refusal that arrives while the host throttles other fetches is tried again', async () => {
  const retries = new Retries(() => {}, 0.2);
  const refused = vi.fn(async () => 'fetched');
  refused.mockImplementationOnce(async () => {
    await new Promise(setImmediate);
    throw new UnclearRefusal('the server asks for a login');
  });
  const throttled = vi.fn(async () => 'fetched').mockRejectedValueOnce(new Throttled('HTTP 429', 200));
  const results = [refused, throttled].map((attempt) => retries.run('https://a.test/x', attempt));
  expect(await Promise.all(results)).toEqual(['fetched', 'fetched']);
});
