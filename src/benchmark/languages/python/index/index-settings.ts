import { pathToFileURL } from 'node:url';
import { indexAuthorization, withoutCredentials } from './credentials.ts';
import { IndexError } from './index-error.ts';
import { pipSettings } from './pip-settings.ts';
import { type Env, expandHome, type IndexSetting, type Setting, variable } from './setting.ts';
import { uvSettings } from './uv-settings.ts';

const PYPI: IndexSetting = { value: 'https://pypi.org/simple', source: 'the default index' };
const TIMEOUT_SECONDS = 60;

export interface Index {
  /** Has no credentials, and ends in a slash. */
  url: string;
  authorization?: string;
  /** The statuses by which the index says that it lacks a project. */
  missingStatuses: number[];
}

export interface IndexSettings {
  /** In the order in which they are asked. */
  indexes: Index[];
  /** Where `no-index` is set, if it is. */
  noIndexSource?: string;
  insecureHosts: string[];
  /** Files of the certificate authorities to trust in place of the built-in ones. */
  certificates: Setting[];
  clientCertificate?: Setting;
  pipProxy?: Setting;
  timeoutMs: number;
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
    pipProxy: pip.proxy,
    timeoutMs: Math.ceil(1000 * (seconds > 0 ? seconds : TIMEOUT_SECONDS)),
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
