import { validRange } from '@renovatebot/pep440';
import { normalizedPackageName } from '../package-name.ts';
import { markerFor } from './marker.ts';

const identifier = '[a-z0-9](?:[\\w.-]*[a-z0-9])?';
const shape = new RegExp(
  `^(${identifier}) ?(?:\\[ ?(${identifier}(?: ?, ?${identifier})*)? ?\\])? ?([\\w.*+!<>=~,() -]*)(?:;(.+))?$`,
  'i',
);
// Installers take a name with an archive's ending for a local file. `.py` is allowed: web.py is a package.
const fileName = /\.(whl|egg|zip|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma|zst|txt|in|toml|cfg|lock)$/i;
// The limit bounds the patterns' work and the depth of a marker's brackets.
const maxLength = 1000;

interface Requirement {
  name: string;
  extras: string[];
  specifier: string;
  marker?: string;
}

/** Splits a PEP 508 requirement on a package of the index, or returns undefined for any other text. */
export function parseRequirement(line: string): Requirement | undefined {
  if (/[\r\n]/.test(line.trim())) return undefined;
  const text = line
    .replace(/[ \t]+/g, ' ')
    .replace(/ #.*/, '')
    .replace(/ --hash[= ]\w+:\w+/g, '')
    .trim();
  if (text.length > maxLength) return undefined;
  const [, name, extras, versions = '', marker] = shape.exec(text) ?? [];
  if (!name || fileName.test(name)) return undefined;
  const specifier = versions.trim().replace(/^\((.*)\)$/, '$1');
  if (specifier.includes('(') || !validRange(specifier)) return undefined;
  if (marker !== undefined && markerFor(marker, '') === undefined) return undefined;
  return {
    name,
    extras: extras?.split(/ ?, ?/) ?? [],
    specifier: specifier.replaceAll(' ', ''),
    marker: marker?.trim(),
  };
}

export function formatRequirement({ name, extras, specifier, marker }: Requirement): string {
  return `${name}${extras.length > 0 ? `[${extras.join(',')}]` : ''}${specifier}${marker ? `; ${marker}` : ''}`;
}

/**
 * Returns a PEP 508 requirement on a package of the index, on one line and without its comment and hashes.
 * Returns undefined for options, URLs, paths, file names and invalid text, none of which may reach the installer.
 */
export function cleanRequirement(line: string): string | undefined {
  const requirement = parseRequirement(line);
  return requirement && formatRequirement(requirement);
}

/** Returns the requirements among the lines, cleaned and distinct. */
export function cleanRequirements(lines: string[]): string[] {
  return [...new Set(lines.flatMap((line) => cleanRequirement(line) ?? []))];
}

/** Returns the package's name in the form that PEP 503 compares. */
export function requirementName(requirement: string): string {
  return normalizedPackageName(/^[\w.-]*/.exec(requirement.trim())?.[0] ?? '');
}
