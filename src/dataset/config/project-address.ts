import { defaultUrl, projectAt } from '../records/project.ts';
import { escapesFolder } from '../text/paths.ts';

export interface Project {
  /** OWNER/NAME on github.com, and HOST/PATH elsewhere. */
  name: string;
  /** The repository's URL, without credentials. */
  url: string;
}

/** On these hosts a repository is always OWNER/NAME, so the rest of a path is one of its web pages. */
const TWO_PART_HOSTS = ['github.com', 'bitbucket.org', 'codeberg.org'];
/** Other hosts may nest groups, so a web page is known by its marker: GitLab's `/-/`, or `/tree/` or `/blob/`. */
const WEB_PAGE = /^((?:\/[^/]+){2,}?)\/(?:-|tree|blob)\/.*/;
const PROTOCOLS = ['https:', 'http:', 'ssh:', 'git:', 'file:'];

/**
 * Reads a project's name or URL as people paste it. Returns undefined for other text. An ssh address becomes an https
 * one unless `protocols` has `ssh`.
 */
export function parseProject(typed: string, protocols: readonly string[]): Project | undefined {
  const address = asUrl(typed.trim());
  if (address === undefined || /[\s\\\p{Cc}]|\/\.\.?(\/|$)/u.test(address) || !URL.canParse(address)) return undefined;
  const { protocol, username, hostname, port, pathname } = new URL(address);
  if (!PROTOCOLS.includes(protocol)) return undefined;
  const host = hostname.toLowerCase().replace(/^www\.(?=github\.com$)/, '');
  const parts = pathname.replace(WEB_PAGE, '$1').split('/').filter(Boolean);
  const authority = port ? `${host}:${port}` : host;

  if (protocol === 'file:') {
    const path = `/${parts.join('/')}`;
    return named(/([^/]+\/[^/]+?)(\/?\.git)?$/.exec(path)?.[1], `file://${path}`);
  }
  const isTwoPart = TWO_PART_HOSTS.includes(host);
  if (isTwoPart && parts.length < 2) return undefined;
  const path = isTwoPart ? `${parts[0]}/${parts[1]?.replace(/\.git$/, '')}` : parts.join('/');
  const webUrl = `https://${host}/${path}`;
  if (protocol === 'ssh:' && protocols.includes('ssh')) {
    // In `git@host:path` the path may be relative to the home folder, which an ssh:// URL would make absolute.
    const sshUrl = typed.includes('://')
      ? `ssh://${username && `${username}@`}${authority}/${path}`
      : typed.trim().replace(/\/+$/, '');
    return named(projectAt(webUrl), sshUrl);
  }
  return named(projectAt(webUrl), protocol === 'ssh:' || isTwoPart ? webUrl : `${protocol}//${authority}/${path}`);
}

function asUrl(text: string): string | undefined {
  if (text.includes('://')) return text.replace(/^git\+/, '');
  const [, host, path] = /^git@([^/:]+):(.+)/.exec(text) ?? [];
  if (host !== undefined) return `ssh://git@${host}/${path}`;
  return /^[\w-]+(\.[\w-]+)+\//.test(text) ? `https://${text}` : defaultUrl(text.replace(/\/+$/, ''));
}

function named(name: string | undefined, url: string): Project | undefined {
  return name === undefined || escapesFolder(name) ? undefined : { name, url };
}

/** Returns the project that a line of a list names, without its comment. A blank line gives ''. */
export function withoutComment(line: string): string {
  return line.replace(/(^|\s)#.*/s, '').trim();
}
