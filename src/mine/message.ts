// Takes people's names and addresses out of commit messages.

import { subjectOf } from '../evidence/mismatches.ts';
import { findAddresses } from '../model/addresses.ts';
import type { Commit } from '../upstream/history.ts';

/** The text that `audit` accepts in place of any address. */
const REDACTED = '[redacted]';
/** An address as git writes it. It may have a machine's name for a domain, which `findAddresses` does not accept. */
const BRACKETED_ADDRESS = /(?<=<)[^\s<>@]{1,64}@[\w.-]+(?=(\(none\))?>)/g;

const PERSON_KEY =
  /(?:[a-z]+[- ])*[a-z]+-by|(?:signed.off|co.?authored|reviewed|reported|tested|patch) by|(?:co-?)?authors?|committer|contributors?|reviewers?|subscribers|cc|credits?|thanks(?:[- ]to)?/;
/** These are removed wherever they stand, since a squashed message has the trailers of each of its commits. */
const TRAILERS = [
  new RegExp(`^[\\s*>-]*(?:${PERSON_KEY.source}) ?:`, 'i'),
  /^[\s*>-]*(?:[\w-]+: )?(?:\p{Lu}[\p{L}.'-]* ){0,4}<?\[redacted\]>?$/u,
  /^\s*[\w-]+: .*<\[redacted\]>/,
  /^\s*(?:[\w-]+-(?:id|on|url|revid)|differential revision): /i,
  /^\s*(?:fixes|closes|resolves|refs?|references|see-also|bug|issue|link|pr):(?: +\S*[\d/]\S*)+$/i,
  /^\s*\(cherry.picked from commit \w+\)$/,
  /^\s*\/?cc:? @/i,
];

const CREDIT_WORDS =
  /(?:[Mm]any )?[Tt]hanks(?: go)?(?: to)?|[Tt]hank you|[Tt]hx|(?:[Cc]redits?|[Kk]udos)(?: goes)? to|[Cc]ourtesy of|(?:[Bb]ased on (?:an? |the )?|[Oo]riginal(?:ly)? |[Aa]s )?(?:[Pp]atch|[Ff]ix|PR|[Ww]ork|[Rr]eported|[Cc]ontributed|[Ss]uggested|[Ss]ubmitted|[Rr]eviewed|[Ss]potted|[Nn]oticed|[Ff]ound|[Pp]ointed out)(?: (?:provided|contributed|submitted))? by|[Pp]atch from/;
const PERSON = /@[\w-]+|\p{Lu}\p{Ll}|\p{Lu}\. |(?:\S+ ){0,3}[<(]?\[redacted\]/u;
/** The rest of a sentence, which may be wrapped. A full stop after a single capital is that of an initial. */
const REST = /(?:\b\p{Lu}\.|\([^()]*\)|[.!](?=\S)|\n(?=[ \t]*\p{Ll})|[^.!()\n])*[.!]?/u;
/** Such as `Thanks to Ada Lovelace for the report.` or `(patch by @ada)`. */
const CREDIT = new RegExp(`[,;]?[ \\t]*\\b(?:${CREDIT_WORDS.source})[,:]?\\s(?=${PERSON.source})${REST.source}`, 'gu');

/** Such as `by Ada Lovelace (@ada)`, or a name with a redacted address, inside a sentence that is kept. */
const NAME_WITH_ADDRESS =
  /(?<=\b(?:by|from|with|to|and) )(?:\p{Lu}[\p{L}.'-]* ){1,4}[<(](?:\[redacted\]|@[\w-]+)[>)]/gu;

/** Removes trailers and sentences of credit from a commit message, and redacts the addresses in the rest. */
export function withoutTrailers(message: string): string {
  const lines = redacted(message)
    .split(/\r?\n/)
    .map((line) => line.trimEnd());
  const kept: string[] = [];
  let trailerIndent: number | undefined;
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    // A trailer's value may go on in lines that are indented further.
    if (trailerIndent !== undefined && indent > trailerIndent) continue;
    // A subject such as `authors: sort by name` only looks like a trailer.
    const isTrailer = (index > 0 || /^\S+-by:/i.test(line)) && TRAILERS.some((pattern) => pattern.test(line));
    trailerIndent = isTrailer ? indent : undefined;
    if (!isTrailer) kept.push(line);
  }
  return kept
    .join('\n')
    .replace(CREDIT, '\0')
    .replace(/ ?\(\0\)|^[ *-]*\0+(?:\n|$| )|\0/gm, '')
    .replace(NAME_WITH_ADDRESS, REDACTED)
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n-{3,}\s*$/, '')
    .trim();
}

/** Returns a commit's subject with its addresses redacted, in a form that `audit` accepts. */
export function subjectLine(commit: Commit): string {
  const [paragraph = ''] = commit.message.split(/\r?\n\s*\n/);
  const lines = paragraph.split('\n').map((line) => line.trimEnd());
  // git joins the lines of the first paragraph, which would bring in a trailer that has no blank line above it.
  const isPlain = withoutTrailers(paragraph) === lines.join('\n');
  return redacted(isPlain ? subjectOf(commit) : (lines[0] ?? ''));
}

/** Redacts the addresses in documentation, but for those such as `user@example.com`, which belong to nobody. */
export function withoutRealAddresses(text: string): string {
  const real = findAddresses(text).filter(({ placeholder }) => !placeholder);
  return redact(text, real);
}

function redacted(message: string): string {
  const text = message.replace(BRACKETED_ADDRESS, REDACTED);
  return redact(text, findAddresses(text));
}

function redact(text: string, addresses: { start: number; end: number }[]): string {
  return addresses.reduceRight((rest, { start, end }) => rest.slice(0, start) + REDACTED + rest.slice(end), text);
}
