import { expect, test } from 'vitest';
import { answerHttps } from '../support/github-proxy.ts';
import { servedDataset } from '../support/served.ts';

test('the command sends GH_TOKEN, says when it waits, and shows the token nowhere', async () => {
  const { server, records, folder } = await servedDataset();
  await answerHttps(server);
  folder.replace('datasheet.yaml', '[http]', '[https]');
  folder.write({ 'oracles.jsonl': [{ ...records[0], repo_url: 'https://github.com/a/x' }] });
  folder.env = { GH_TOKEN: 'made-up-token', GITHUB_TOKEN: 'another' };
  server.fault = () => (server.requests.length === 1 ? 429 : undefined);
  const { stderr, all } = await folder.ok('audit');
  const encoded = btoa('x-access-token:made-up-token');
  expect(new Set(server.requests.map(({ login }) => login))).toEqual(new Set([`Basic ${encoded}`]));
  expect(stderr).toContain('github.com is throttling fetches (HTTP 429). Waiting 5 s.');
  expect(all + JSON.stringify(folder.contents())).not.toMatch(new RegExp(`made-up-token|${encoded}`));
});
