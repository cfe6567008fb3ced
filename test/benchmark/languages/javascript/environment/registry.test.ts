import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { withGatewayAddresses } from '../../../../../src/benchmark/languages/javascript/environment/registry/addresses.ts';
import { withGateway } from '../../../../../src/benchmark/languages/javascript/environment/registry/gateway.ts';
import { registrySettings } from '../../../../../src/benchmark/languages/javascript/environment/registry/npmrc.ts';
import { Registry } from '../../../../../src/benchmark/languages/javascript/environment/registry/registry.ts';
import { Folder } from '../../../../support/folder.ts';
import { NpmRegistry } from '../../../../support/npm-registry.ts';

const withNpmrc = (npmrc, env = {}) => ({
  HOME: new Folder({ '.npmrc': npmrc }).root,
  npm_config_globalconfig: '/dev/null',
  ...env,
});

async function start(token = undefined) {
  const registry = await NpmRegistry.start(token);
  onTestFinished(() => registry.close());
  return registry;
}

/** Asks a gateway for these paths as of 2021-01-01. Gives each answer's body, or its status if it has none. */
function ask(npmrc, ...paths) {
  const registry = new Registry(withNpmrc(npmrc));
  onTestFinished(() => registry.close());
  return withGateway({ registry, scratch: new Folder().root, dayFor: () => '2021-01-01' }, ({ env }) => {
    const answer = (path) =>
      new Promise((resolve) =>
        get({ socketPath: env.GATEWAY_SOCKET, path }, async (reply) =>
          resolve((await text(reply)) || reply.statusCode),
        ),
      );
    return Promise.all(paths.map(answer));
  });
}

test('each scope gets its own registry and credentials, and a variable overrides the file', () => {
  const npmrc = [
    '\uFEFF@a:registry = "https://host.example/team/a"',
    'registry=https://overridden.example',
    `//host.example/team/:_authToken=\${TOKEN}`,
    '@b:registry=https://me:p%40ss@host.example/b/',
    '//main.example/:username=me',
    `//main.example/:_password=${btoa('word')}`,
  ].join('\r\n');
  const { registries } = registrySettings(
    withNpmrc(npmrc, { TOKEN: 't', NPM_CONFIG_REGISTRY: 'https://main.example' }),
  );
  expect(Object.fromEntries(registries)).toEqual({
    '': { url: 'https://main.example/', authorization: `Basic ${btoa('me:word')}` },
    '@a': { url: 'https://host.example/team/a/', authorization: 'Bearer t' },
    '@b': { url: 'https://host.example/b/', authorization: `Basic ${btoa('me:p@ss')}` },
  });
});

test('npm’s proxy and certificates are used', () => {
  const { connection, env } = registrySettings(
    withNpmrc('https-proxy=http://p:1\nnoproxy=own\ncafile=~/ca.pem\nstrict-ssl=false'),
  );
  expect(env).toMatchObject({ https_proxy: 'http://p:1', no_proxy: 'own' });
  expect(connection).toMatchObject({ certificates: [{ value: '~/ca.pem' }], insecureHosts: ['*'] });
});

test('a registry that is no URL is refused by its place, without its password', () => {
  expect(() => registrySettings(withNpmrc('registry="https://me:12?secret@host.example"'))).toThrow(
    /^`registry` in ~\/.npmrc is not a valid URL(?!.*secret)/,
  );
});

test.each([
  ['https://registry.yarnpkg.com/a/-/a-1.0.0.tgz#abc', 'a/-/a-1.0.0.tgz#abc'],
  ['http://me:pw@host.example:81/api/npm/@s%2fa-2/-/@s/a-2-1.0.0-rc.1.tgz', '@s/a-2/-/a-2-1.0.0-rc.1.tgz'],
  ['https://mirror.example/@s/a/download/@s/a-1.0.0.tgz?cache=0&other=x#abc', '@s/a/-/a-1.0.0.tgz#abc'],
  ['https://npm.pkg.github.com/download/@s/a/1.0.0/0123abc', '@s/a/-/a-1.0.0.tgz'],
])('a lock’s %s is taken from the gateway', (address, path) => {
  expect(withGatewayAddresses(`resolved "${address}"`)).toBe(`resolved "http://registry.invalid/${path}"`);
});

test('the gateway lists the releases of its day, and names no other host', async () => {
  const registry = await start('token');
  registry.publish('@s/a', '1.0.0', '2021-01-01', { dependencies: { b: '1', c: 'github:c/c' } });
  registry.publish('@s/a', '2.0.0', '2021-01-02');
  const npmrc = `registry=${registry.url}\n${registry.url.slice('http:'.length)}:_authToken=token`;
  const [list, ...refused] = await ask(npmrc, '/@s%2fa', '/-/whoami', '/../@s/a', `${registry.url}@s/a`);
  const { versions, 'dist-tags': tags } = JSON.parse(String(list));
  expect([tags, Object.keys(versions), versions['1.0.0'].dependencies]).toEqual([
    { latest: '1.0.0' },
    ['1.0.0'],
    { b: '1' },
  ]);
  expect(list).not.toContain(registry.url);
  expect([refused, registry.requests]).toEqual([[404, 404, 404], ['@s/a']]);
});

test('an archive at an unusual path is fetched only if it is on the registry’s own host', async () => {
  const [registry, other] = [await start(), await start()];
  for (const [name, host] of Object.entries({ near: registry, far: other })) {
    host.routes.set('elsewhere', name);
    registry.routes.set(name, JSON.stringify({ versions: { '1.0.0': { dist: { tarball: `${host.url}elsewhere` } } } }));
  }
  expect(await ask(`registry=${registry.url}`, '/near/-/near-1.0.0.tgz', '/far/-/far-1.0.0.tgz')).toEqual([
    'near',
    404,
  ]);
  expect(other.requests).toEqual([]);
});

test('a refusal ends the job, and its reason has no password', async () => {
  const { url } = await start('token');
  await expect(ask(`registry=${url.replace('//', '//me:secret@')}`, '/a')).rejects.toThrow(
    `Cannot get a from the registry ${url}: ${new URL(url).host} answered 401 Unauthorized. Check the credentials`,
  );
});
