import { randomBytes } from 'node:crypto';
import { projectAt, projectKey } from '../records/project.ts';
import { sha256 } from '../text/digest.ts';

const HIDDEN = /^sha256:([\da-f]+):([\da-f]{64})$/;

/** Normalises the name or URL of an owner or a project, for comparison. */
export function targetKey(nameOrUrl: string): string {
  const name = nameOrUrl.trim().normalize();
  return projectKey(projectAt(name) ?? name.replace(/\/+$/, ''));
}

/**
 * Returns an entry for `removed` that holds a salted hash instead of the name. The salt defeats look-up tables, but
 * anyone who guesses the name can still confirm it.
 */
export function hiddenEntry(target: string): string {
  const salt = randomBytes(8).toString('hex');
  return `sha256:${salt}:${sha256(`${salt}:${targetKey(target)}`)}`;
}

export function isHidden(entry: string): boolean {
  return HIDDEN.test(entry);
}

/** Returns the `removed` entry that names a record's project or that project's owner, if there is one. */
export function coveringEntry(
  entries: readonly string[],
  record: { project?: string; url?: string },
): string | undefined {
  if (entries.length === 0) return undefined;
  const names = namesOf(record);
  return entries.find((entry) => {
    const [, salt, digest] = HIDDEN.exec(entry) ?? [];
    return digest ? names.some((name) => sha256(`${salt}:${name}`) === digest) : names.includes(targetKey(entry));
  });
}

/** The last answer of `namesOf`. A takedown asks for it several times for each of a project's records. */
let latest: { project?: string; url?: string; names: readonly string[] } = { names: [] };

/** Lists the names under which a record can be taken down: its project's, and those of the owners above it. */
export function namesOf({ project, url }: { project?: string; url?: string }): readonly string[] {
  if (latest.project !== project || latest.url !== url) {
    const names = [project, url && projectAt(url)].flatMap((name) => (name ? prefixes(projectKey(name)) : []));
    latest = { project, url, names: [...new Set(names)] };
  }
  return latest.names;
}

/** a/b/c → a, a/b, a/b/c. Whole parts only: `some-owner` does not cover `some-owner-2`. */
function prefixes(name: string): string[] {
  return name.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'));
}

/**
 * Returns a pattern that finds these owners or projects in prose, URLs and ids such as `owner__name-12`, but not inside
 * a longer name. `others` are projects whose ids must not match, as `owner__name-ui-12` would.
 */
export function namePattern(targets: readonly string[], others: readonly string[] = []): RegExp {
  const escaped = (name: string): string =>
    targetKey(name).replace(/[^\p{L}\d/_-]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  const names = targets.map(escaped);
  const notSiblings = others
    .map(escaped)
    .filter((other) => names.some((name) => other.startsWith(`${name}-`) || other.startsWith(`${name}_`)))
    .map((sibling) => `(?!${sibling.replaceAll('/', '__')}(?![\\p{L}\\d]))`);
  // The longest first, so that OWNER/NAME is matched whole where OWNER would match too.
  const forms = names
    .sort((a, b) => b.length - a.length)
    .flatMap((name) => [
      `${name}(?![\\w-]|\\.(?!git\\b)\\w)`,
      `${name.replaceAll('/', '__')}(?=${name.includes('/') ? '[-_]|(?![\\w]|\\.\\w)' : '__'})`,
    ]);
  return new RegExp(`(?<![\\w-])${notSiblings.join('')}(?:${forms.join('|') || '(?!)'})`, 'giu');
}
