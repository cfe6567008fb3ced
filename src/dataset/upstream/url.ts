import type { Config } from '../config/config.ts';
import { defaultUrl } from '../records/project.ts';
import { quoted } from '../text/phrases.ts';
import { UpstreamError } from './repository.ts';

/**
 * Returns the URL to fetch a project from. The URL comes from a record and is untrusted, so this throws unless
 * `licenses.protocols` allows its protocol.
 */
export function fetchUrl(
  { project, url = defaultUrl(project) }: { project: string; url?: string },
  { licenses }: Config,
): string {
  if (url === undefined) throw new UpstreamError('unreachable', 'no record gives its URL');
  const protocol = /^git@[\w.][\w.-]*:/.test(url) ? 'ssh' : /^([a-z]+):\/\/(?!-)\P{Cc}*$/u.exec(url)?.[1];
  if (licenses.protocols.some((allowed) => allowed === protocol)) return url;
  throw new UpstreamError(
    'unreachable',
    `its URL ${quoted(url)} is not of a kind in \`licenses.protocols\` (${licenses.protocols.join(', ')})`,
  );
}
