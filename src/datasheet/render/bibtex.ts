import type { Author } from '../../dataset/config/authors.ts';
import { doiUrl } from '../../dataset/config/identifiers.ts';
import { isWebUrl, oneLine } from './markdown/inline.ts';

interface CitedDataset {
  title: string;
  authors: Author[];
  /** The day of publication. */
  date: string | null;
  version: string | null;
  doi: string | null;
  url: string | null;
}

/** BibTeX counts braces even after a backslash, so they are written as commands too. */
const COMMANDS: Record<string, string> = {
  '\\': 'textbackslash',
  '{': 'textbraceleft',
  '}': 'textbraceright',
  '~': 'textasciitilde',
  '^': 'textasciicircum',
  '<': 'textless',
  '>': 'textgreater',
  '|': 'textbar',
};

/** Writes a `@misc` entry, which both BibTeX and biblatex know. */
export function bibtexEntry({ title, authors, date, version, doi, url }: CitedDataset): string {
  const key = citationKey(title);
  const link = url && isWebUrl(url) ? url : doi && doiUrl(doi);
  const fields = {
    // The inner braces keep the title's capitals.
    title: `{${escaped(title)}}`,
    author: authors.map(bibtexName).join(' and '),
    // BibTeX sorts by `key` where there is no author.
    key: authors.length === 0 && key,
    year: date?.slice(0, 4),
    // BibTeX's standard styles print `note`, and ignore `version`.
    note: version && `Version ${escaped(version)}`,
    doi,
    url: link && oneLine(link).replace(/[{}\\<>]/g, encodeURIComponent),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}},` : []));
  return [`@misc{${key},`, ...lines, '}'].join('\n');
}

/** The key has no year, so that it stays the same from one release to the next. */
function citationKey(title: string): string {
  const letters = title.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return letters.match(/[a-z\d]+/g)?.join('-') ?? 'dataset';
}

/** Writes a person as "von Family, Jr, Given", and an organisation in braces so that BibTeX does not split it. */
function bibtexName({ name, person }: Author): string {
  if (!person?.given) return `{${escaped(name)}}`;
  const { given, particle, family, suffix } = person;
  const parts = [particle ? `${particle} ${family}` : family, suffix ?? [], given].flat();
  // BibTeX's styles cut a name after its first three bytes at most, but keep a command in braces whole.
  const nonAsciiAtStart = /(?<=(?:^|[ .-])\p{L}{0,2})(?![ -~])\p{L}\p{M}*/gu;
  return escaped(parts.join(', '))
    .replace(/\band\b/gi, '{$&}')
    .replace(nonAsciiAtStart, '{\\relax $&}');
}

function escaped(text: string): string {
  return oneLine(text).replace(/[#$%&_\\{}~^<>|]/g, (sign) =>
    sign in COMMANDS ? `{\\${COMMANDS[sign]}}` : `\\${sign}`,
  );
}
