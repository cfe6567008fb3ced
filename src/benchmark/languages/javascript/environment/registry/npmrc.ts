// Reads the user's own settings for npm. A project's .npmrc is never read here.

import { dirname, join } from 'node:path';
import { parse } from 'ini';
import {
  basicAuthorization,
  type ConnectionSettings,
  type IndexAddress,
  type Remedies,
  urlAuthorization,
  withoutCredentials,
} from '../../../download/connection.ts';
import { IndexError } from '../../../download/index-error.ts';
import { type Env, expandHome, readOptionalFile, type Setting, variable } from '../../../download/setting.ts';

const PUBLIC_REGISTRY: Setting = { value: 'https://registry.npmjs.org/', source: 'the default registry' };
const TIMEOUT_MS = 300_000;
const REMEDIES: Remedies = {
  tryAgain: 'Run the command again later, or choose another registry with `npm config set registry`.',
  authenticate: 'Check the credentials for it in ~/.npmrc, or run `npm login`.',
  checkUrl: 'Check the address with `npm config get registry`.',
};

export interface RegistrySettings {
  /** The registry of each scope that has its own, such as `@acme`. That of all other packages is under the empty text. */
  registries: Map<string, IndexAddress>;
  connection: ConnectionSettings;
  /** The user's variables, with npm's settings for a proxy in place of their own. */
  env: Env;
}

type Npmrc = Map<string, Setting>;

export function registrySettings(env: Env): RegistrySettings {
  const npmrc = readNpmrc(env);
  const main = addressOf(npmrc.get('registry') ?? PUBLIC_REGISTRY, npmrc);
  const registries = new Map([['', main]]);
  for (const [key, setting] of npmrc)
    if (/^@.+:registry$/.test(key)) registries.set(key.replace(/:registry$/, ''), addressOf(setting, npmrc));
  const ofMain = settingsFor(main.url, npmrc);
  const proxy = (npmrc.get('https-proxy') ?? npmrc.get('proxy'))?.value;
  const noProxy = npmrc.get('noproxy')?.value;
  return {
    registries,
    connection: {
      insecureHosts: npmrc.get('strict-ssl')?.value === 'false' ? ['*'] : [],
      certificates: [npmrc.get('cafile') ?? npmrc.get('ca') ?? []].flat(),
      clientCertificate: ofMain('certfile'),
      clientKey: ofMain('keyfile'),
      timeoutMs: Number(npmrc.get('fetch-timeout')?.value) || TIMEOUT_MS,
      remedies: REMEDIES,
    },
    env: {
      ...env,
      ...(proxy && proxy !== 'false' && { http_proxy: proxy, https_proxy: proxy }),
      ...(noProxy && { no_proxy: noProxy }),
    },
  };
}

/** As in npm, a variable overrides the user's file, and that overrides the machine's. */
function readNpmrc(env: Env): Npmrc {
  const ofVariables: Npmrc = new Map();
  for (const source of Object.keys(env)) {
    const [, name] = /^npm_config_(.+)/i.exec(source) ?? [];
    const setting = variable(env, source);
    if (name && setting)
      ofVariables.set(name.startsWith('//') ? name : name.replace(/(?!^)_/g, '-').toLowerCase(), setting);
  }
  const own = new Map([...readFile(ofVariables.get('userconfig')?.value ?? '~/.npmrc', env), ...ofVariables]);
  const prefix = own.get('prefix')?.value ?? env.PREFIX ?? dirname(dirname(process.execPath));
  // Debian's npm keeps the machine's file in /etc.
  const globalFiles = [own.get('globalconfig')?.value ?? ['/etc/npmrc', join(prefix, 'etc', 'npmrc')]].flat();
  return new Map([...globalFiles.flatMap((path) => readFile(path, env)), ...own]);
}

function readFile(path: string, env: Env): [string, Setting][] {
  const expanded = (text: string): string =>
    text.replace(/\$\{([^${}?]+)(\?)?\}/g, (whole, name, optional) => env[name] ?? (optional ? '' : whole));
  return Object.entries(parse(readOptionalFile(expandHome(path, env)) ?? ''))
    .filter(([, value]) => value !== null && value !== '')
    .map(([key, value]) => [expanded(key), { value: expanded(String(value)), source: `\`${key}\` in ${path}` }]);
}

function addressOf({ value, source }: Setting, npmrc: Npmrc): IndexAddress {
  const given = URL.parse(value.replace(/\/*$/, '/'));
  // An @ after the host belongs to a password that was not escaped.
  if (!given || !/^https?:$/.test(given.protocol) || given.search || given.hash)
    throw new IndexError(
      `${source} is not a valid URL. Start it with https://, and percent-encode any password in it.`,
    );
  const url = withoutCredentials(given).href;
  const setting = settingsFor(url, npmrc);
  const [token, login, name, password] = ['_authToken', '_auth', 'username', '_password'].map(
    (key) => setting(key)?.value,
  );
  const authorization =
    (token && `Bearer ${token}`) ??
    (login && `Basic ${login}`) ??
    (password && basicAuthorization(name, Buffer.from(password, 'base64').toString())) ??
    urlAuthorization(given);
  return { url, authorization };
}

/** Finds a setting such as `//host/path/:_authToken`, under the longest start of a registry's address that has it. */
function settingsFor(url: string, npmrc: Npmrc): (key: string) => Setting | undefined {
  const parts = url.split('/').slice(2, -1);
  const starts = parts.map((_, dropped) => `//${parts.slice(0, parts.length - dropped).join('/')}`);
  return (key) => starts.flatMap((start) => npmrc.get(`${start}/:${key}`) ?? npmrc.get(`${start}:${key}`) ?? [])[0];
}
