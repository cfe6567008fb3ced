import { BlockList, isIP } from 'node:net';
import { IndexError } from './index-error.ts';
import { type Env, type Setting, variable } from './setting.ts';

/** The proxy through which to reach a URL, if any. */
export function proxyFor(url: URL, ownProxy: Setting | undefined, env: Env): URL | undefined {
  const name = `${url.protocol.slice(0, -1)}_proxy`;
  const exempt = variable(env, 'no_proxy', 'NO_PROXY')?.value.split(/[\s,]+/) ?? [];
  const isExempt = exempt.some((entry) => isExemptedBy(entry, url));
  const setting =
    ownProxy ?? (isExempt ? undefined : variable(env, name, name.toUpperCase(), 'all_proxy', 'ALL_PROXY'));
  if (!setting) return undefined;
  const proxy = URL.parse(setting.value.includes('://') ? setting.value : `http://${setting.value}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  throw new IndexError(`${setting.source} is not the URL of an HTTP proxy. Write it as http://HOST:PORT, or unset it.`);
}

/** Whether a URL is on a host given as `*`, `HOST`, `HOST:PORT` or a URL. */
export function isOnHost(url: URL, host: string): boolean {
  const { protocol, hostname } = url;
  const port = url.port || (protocol === 'https:' ? '443' : '80');
  const given = host.toLowerCase().replace(`${protocol}//`, '').replace(/\/$/, '');
  return ['*', hostname, `${hostname}:${port}`, bareHost(url)].includes(given);
}

/** An entry of NO_PROXY is a host, which covers its subdomains too, or a range of addresses. */
function isExemptedBy(entry: string, url: URL): boolean {
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  const version = isIP(network);
  if (version) {
    const family = version === 4 ? 'ipv4' : 'ipv6';
    const range = new BlockList();
    range.addSubnet(network, Math.min(Number(bits), version === 4 ? 32 : 128), family);
    return range.check(bareHost(url), family);
  }
  const domain = entry.toLowerCase().replace(/^\*?\./, '');
  return (
    isOnHost(url, domain) || (domain !== '' && [url.hostname, url.host].some((host) => host.endsWith(`.${domain}`)))
  );
}

/** The host without the brackets of an IPv6 address. */
function bareHost({ hostname }: URL): string {
  return hostname.replace(/[[\]]/g, '');
}
