import type { SecureContext } from 'node:tls';
import type { Dispatcher } from 'undici';
import { secureContextOf } from './certificates.ts';
import { urlAuthorization } from './credentials.ts';
import type { IndexSettings } from './index-settings.ts';
import { isOnHost, proxyFor } from './proxies.ts';
import type { Env } from './setting.ts';

const CONNECTIONS_PER_ORIGIN = 16;

/** Keeps connections open to each origin, with the proxy and the certificates that the user has set for it. */
export class Connections {
  readonly #settings: IndexSettings;
  readonly #env: Env;
  readonly #dispatchers = new Map<string, Promise<Dispatcher>>();
  #secureContext: SecureContext | undefined;
  #isClosed = false;

  constructor(settings: IndexSettings, env: Env) {
    this.#settings = settings;
    this.#env = env;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  async get(url: URL, headers: Record<string, string | undefined>): Promise<Dispatcher.ResponseData> {
    if (this.#isClosed) throw new Error('the client is closed');
    const dispatcher = this.#dispatchers.get(url.origin) ?? this.#open(url);
    this.#dispatchers.set(url.origin, dispatcher);
    const path = url.pathname + url.search;
    const response = await (await dispatcher).request({ method: 'GET', origin: url.origin, path, headers });
    // Without a listener, a reset before the body is read would end the process. The reader still gets the error.
    response.body.on('error', () => {});
    return response;
  }

  /** Ends every connection, and with it any request that is under way. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled([...this.#dispatchers.values()].map(async (dispatcher) => (await dispatcher).destroy()));
  }

  async #open(url: URL): Promise<Dispatcher> {
    const { Agent, ProxyAgent } = await import('undici');
    const { timeoutMs, pipProxy } = this.#settings;
    const options = { connections: CONNECTIONS_PER_ORIGIN, headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
    const proxy = proxyFor(url, pipProxy, this.#env);
    if (!proxy) return new Agent({ ...options, connect: this.#tlsOptions(url) });
    return new ProxyAgent({
      ...options,
      uri: proxy.origin,
      token: urlAuthorization(proxy),
      // Many proxies refuse to open a tunnel for plain HTTP.
      proxyTunnel: false,
      requestTls: this.#tlsOptions(url),
      proxyTls: this.#tlsOptions(proxy),
    });
  }

  #tlsOptions(url: URL): { secureContext?: SecureContext; rejectUnauthorized?: boolean } {
    if (url.protocol !== 'https:') return {};
    this.#secureContext ??= secureContextOf(this.#settings, this.#env);
    const isInsecure = this.#settings.insecureHosts.some((host) => isOnHost(url, host));
    return { secureContext: this.#secureContext, rejectUnauthorized: !isInsecure };
  }
}
