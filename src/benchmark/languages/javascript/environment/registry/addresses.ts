// The addresses by which a package manager asks for packages. They all lead to the gateway.

export const GATEWAY_HOST = 'registry.invalid';
export const GATEWAY = `http://${GATEWAY_HOST}/`;

const NAME = String.raw`(?:@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*`;
const VERSION = String.raw`\d+\.\d+\.\d+[\w.+-]*`;
const REQUEST = new RegExp(String.raw`^/(${NAME})(?:/-/[^/]*?-(${VERSION})\.tgz)?$`);
/** A package's archive at any registry or mirror. GitHub's registry has a form of its own. */
const ARCHIVES = [
  String.raw`(?<name>(?:@[\w.~-]+(?:/|%2[fF]))?[\w.~-]+)/(?:-|download)/(?:@[\w.~-]+/)?[\w.~-]+?-(?<version>${VERSION})\.tgz`,
  String.raw`download/(?<name>@[\w.~-]+/[\w.~-]+)/(?<version>${VERSION})/\w+`,
].map((path) => new RegExp(String.raw`https?://[^\s"']+?/${path}(\?[^\s"'#,}]*)?`, 'g'));

export interface PackageRequest {
  name: string;
  /** Set if the request is for an archive, and not for the list of releases. */
  version?: string;
}

/** The path of an archive in a registry, by npm's convention. */
export function archivePath(name: string, version: string): string {
  return `${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
}

export function parseRequest(path: string): PackageRequest | undefined {
  const [, name, version] = REQUEST.exec(path.replace(/%2f/gi, '/').replace(/%40/g, '@').replace(/%2b/gi, '+')) ?? [];
  return name ? { name, version } : undefined;
}

/** Rewrites a lock file to take each archive from the gateway, whichever registry its author used. */
export function withGatewayAddresses(lock: string): string {
  const rewritten = ARCHIVES.reduce(
    (text, pattern) =>
      text.replace(pattern, (_, name, version) => GATEWAY + archivePath(name.replace(/%2f/i, '/'), version)),
    lock,
  );
  // Yarn 2 and later add an unconventional address to the package's name.
  return rewritten.replace(/(::|%3A%3A)__archiveUrl(=|%3D)[^"#&\s]*/g, '');
}

/** Whether a dependency's range is met from a registry, and not from git, an address or a path. */
export function isFromRegistry(range: string): boolean {
  return /^(npm|catalog):|^[^:/]*$/.test(range) && !/^\.|\.(tgz|tar|tar\.gz)$/.test(range);
}
