import type { SecureContext } from 'node:tls';
import { Agent, Pool, ProxyAgent } from 'undici';
import { secureContextOf } from './certificates.ts';
import type { ConnectionSettings } from './connection.ts';
import { urlAuthorization } from './connection.ts';
import { isOnHost, proxyFor } from './proxies.ts';
import type { Env } from './setting.ts';

const CONNECTIONS_PER_ORIGIN = 16;

/**
 * Makes an agent that reaches each origin with the proxy and the certificates that the user has set for it. undici's
 * `EnvHttpProxyAgent` knows no ranges of addresses in NO_PROXY, and cannot trust one host and not another.
 */
export function indexAgent(settings: ConnectionSettings, env: Env): Agent {
  const { timeoutMs, ownProxy, insecureHosts } = settings;
  const options = { connections: CONNECTIONS_PER_ORIGIN, headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
  let secureContext: SecureContext | undefined;
  const tlsOptions = (url: URL): { secureContext?: SecureContext; rejectUnauthorized?: boolean } => {
    if (url.protocol !== 'https:') return {};
    secureContext ??= secureContextOf(settings, env);
    return { secureContext, rejectUnauthorized: !insecureHosts.some((host) => isOnHost(url, host)) };
  };
  return new Agent({
    factory(origin) {
      const url = new URL(origin);
      const proxy = proxyFor(url, ownProxy, env);
      if (!proxy) return new Pool(url, { ...options, connect: tlsOptions(url) });
      return new ProxyAgent({
        ...options,
        uri: proxy.origin,
        token: urlAuthorization(proxy),
        // Many proxies refuse to open a tunnel for plain HTTP.
        proxyTunnel: false,
        requestTls: tlsOptions(url),
        proxyTls: tlsOptions(proxy),
      });
    },
  });
}
