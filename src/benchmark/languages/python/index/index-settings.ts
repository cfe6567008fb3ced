import { pathToFileURL } from 'node:url';
import {
  type ConnectionSettings,
  type IndexAddress,
  type Remedies,
  withoutCredentials,
} from '../../download/connection.ts';
import { IndexError } from '../../download/index-error.ts';
import { type Env, expandHome, variable } from '../../download/setting.ts';
import { indexAuthorization } from './credentials.ts';
import { pipSettings } from './pip-settings.ts';
import type { IndexSetting } from './tool-settings.ts';
import { uvSettings } from './uv-settings.ts';

const PYPI: IndexSetting = { value: 'https://pypi.org/simple', source: 'the default index' };
const TIMEOUT_SECONDS = 60;
export const REMEDIES: Remedies = {
  tryAgain: 'Run the command again later, or choose another index with UV_DEFAULT_INDEX or PIP_INDEX_URL.',
  authenticate:
    'Check the credentials in the index URL, in UV_INDEX_<NAME>_USERNAME and UV_INDEX_<NAME>_PASSWORD, or in ~/.netrc.',
  checkUrl: 'Check that the index URL is that of a simple API, which usually ends in /simple.',
};

export interface Index extends IndexAddress {
  /** The statuses by which the index says that it lacks a project. */
  missingStatuses: number[];
}

export interface IndexSettings extends ConnectionSettings {
  /** In the order in which they are asked. */
  indexes: Index[];
  /** Where `no-index` is set, if it is. */
  noIndexSource?: string;
}

/** Combines the user's settings for uv and for pip. Where both have one, uv's is used. */
export function indexSettings(env: Env): IndexSettings {
  const uv = uvSettings(env);
  const pip = pipSettings(env);
  const tool = uv.defaultIndex || uv.extraIndexes.length > 0 ? uv : pip;
  const indexes = [
    ...tool.extraIndexes.map((index) => indexOf(index, env, { isExtra: true })),
    indexOf(uv.defaultIndex ?? pip.defaultIndex ?? PYPI, env, { isExtra: false }),
  ];
  const seconds = Number((uv.timeout ?? pip.timeout)?.value);
  return {
    indexes: indexes.filter((index, at) => indexes.findIndex(({ url }) => url === index.url) === at),
    noIndexSource: uv.noIndexSource ?? tool.noIndexSource,
    insecureHosts: [...uv.insecureHosts, ...pip.insecureHosts],
    certificates: [
      variable(env, 'SSL_CERT_FILE'),
      pip.certificates,
      variable(env, 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'),
    ].filter((setting) => setting !== undefined),
    clientCertificate: uv.clientCertificate ?? pip.clientCertificate,
    ownProxy: pip.proxy,
    timeoutMs: Math.ceil(1000 * (seconds > 0 ? seconds : TIMEOUT_SECONDS)),
    remedies: REMEDIES,
  };
}

function indexOf(
  { value, source, name, ignoredStatuses = [] }: IndexSetting,
  env: Env,
  { isExtra }: { isExtra: boolean },
): Index {
  const url = /^(~|\.\.?)?\//.test(value) ? pathToFileURL(expandHome(value, env)) : URL.parse(value);
  // An @ after # or ? belongs to a password that was not escaped.
  if (!url || !/^(https?|file):$/.test(url.protocol) || `${url.search}${url.hash}`.includes('@')) {
    throw new IndexError(
      `${source} has a package index that is not a valid URL. Start it with https://, http:// or file://, and percent-encode any password in it.`,
    );
  }
  url.pathname = url.pathname.replace(/\/*$/, '/');
  const authorization = indexAuthorization(url, name, env);
  // A public index in object storage, such as PyTorch's, answers 403 for what it lacks. To a login, 403 is a refusal.
  const forbidden = isExtra && !authorization ? [403] : [];
  return {
    url: Object.assign(withoutCredentials(url), { search: '', hash: '' }).href,
    authorization,
    missingStatuses: [...new Set([404, 410, ...forbidden, ...ignoredStatuses])],
  };
}
