import { foldedKey } from '../text/order.ts';

/** Makes the key by which project names are compared, ignoring letter case and Unicode form. */
export function projectKey(name: string): string {
  return foldedKey(name);
}

/**
 * Names the project at a repository's URL: OWNER/NAME on github.com, else HOST/PATH. Returns undefined for other text.
 */
export function projectAt(url: string): string | undefined {
  const [, host, path] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/([^?#]+)/i.exec(url) ??
    /^git@([^/:]+):(.+)/.exec(url) ??
    /^((?:www\.)?github\.com)\/(.+)/i.exec(url) ??
    [];
  if (host === undefined || path === undefined) return undefined;
  const parts = path.split('/').filter(Boolean);
  const name = /^(www\.)?github\.com$/i.test(host) ? parts.slice(0, 2) : [host.toLowerCase(), ...parts];
  return name.join('/').replace(/\.git$/, '') || undefined;
}

/** A repository's URL, and then the part that makes it a pull request, an issue, a commit or a file. */
const PAGE = new RegExp(
  '^(https?://[^/]+/[^/]+/[^/]+(?:(?:/[^/]+)*?(?=/-/))?)(?:/-)?/' +
    String.raw`(?:(?:pulls?|pull-requests|merge_requests|issues)/\d+|commits?/[\da-f]{7,}|(?:blob|tree)/.)`,
  'i',
);

/** Returns the URL of the repository that a web page is in, or undefined if the URL is not of such a page. */
export function repositoryOfPage(url: string): string | undefined {
  const webUrl = url.replace(/^(?:https?:\/\/)?(?:api\.github\.com\/repos|github\.com)\//i, 'https://github.com/');
  return PAGE.exec(webUrl)?.[1];
}

/** Derives a project's URL from its name, for when no record gives one. This is the reverse of `projectAt`. */
export function defaultUrl(project: string): string | undefined {
  if (/^[\w-]+\/[\w.-]+$/.test(project)) return `https://github.com/${project}`;
  return /^[\w-]+(\.[\w-]+)+(\/[\w.~+-]+)+$/.test(project) ? `https://${project}` : undefined;
}

/** Removes any user name or token from a URL, so that it is safe to print. */
export function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1');
}
