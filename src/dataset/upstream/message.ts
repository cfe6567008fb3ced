// Takes people's names and addresses out of commit messages, ticket titles and docstrings.

import { findAddresses } from '../text/addresses.ts';
import { isCommonWord } from './common-words.ts';

/** Replaces the names of a project's authors in a text. `nameRedactor` makes one. */
export type Redactor = (text: string) => string;

/** The text that `audit` accepts in place of any address. */
export const REDACTED = '[redacted]';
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

/** These words credit someone wherever they stand. */
const THANKS = inAnyCase(
  /(?:(?:many|special|with) )?thanks(?: go)?(?: to)?|thank you|thx(?: to)?|h\/t|(?:credits?|kudos|props)(?: goes)?(?: to|(?=:))|(?:patch|suggestion)(?: |-)(?:by|from)/,
);
/** Inside a sentence, these are prose, as in "a file written by Microsoft Excel". */
const DONE_BY = inAnyCase(
  /(?:(?:patch|fix) )?courtesy of|on behalf of|(?:based on (?:an? |the )?|original(?:ly)? |as )?(?:patch|fix(?:ed)?|pr|work|idea|(?:bug |issue )?report(?:ed)?|(?:co-)?authored|written|contributed|suggested|requested|submitted|reviewed|tested|signed-off|spotted|noticed|found|discovered|pointed out)(?: (?:provided|contributed|submitted))?(?: |-)by|report from|(?:author|reporter)(?=:)/,
);
const CREDIT_WORDS = `${THANKS}|${DONE_BY}`;

const NAME_WORD =
  /(?:Dr|Prof|Mrs?|Ms)\.|(?:\p{Lu}\.)+|(?:d['’]|al-)?\p{Lu}[\p{Lu}'’]?\p{Ll}[\p{L}\p{M}'’-]*|\[redacted\]/u.source;
/** A line end is inside a name only if the next word ends it, and so starts no sentence. */
const NAME_GAP = String.raw`(?: (?:(?:van|von|de[rnl]?|d[aiu]|l[ae]|bin) )*|\n(?=\S+(?: for\b|[.,)])))`;
const HANDLE = /@[\w-]+/.source;
const CONTACT = String.raw` ?[<(](?:\[redacted\]|${HANDLE})[>)]`;
const FULL_NAME = `(?:${NAME_WORD})(?:${NAME_GAP}(?:${NAME_WORD})){1,4}`;
/** What can only be a person: an account, an address, or a commit's author, whose name is redacted already. */
const CERTAIN_PERSON = String.raw`(?:[^\s()]+ ){0,2}[^\s()]+${CONTACT}|\[redacted\]|${HANDLE}`;
/** A single capitalised word is left out, since it may as well be a class or a tool. */
const LIKELY_PERSON = `${FULL_NAME}(?:${CONTACT})?|${CERTAIN_PERSON}`;
const ANY_PERSON = `${LIKELY_PERSON}|${NAME_WORD}`;

/** The start of a clause other than the text's first. A wrapped line starts none. */
const CLAUSE_START = /[,;][ \t]*| [-–—]+ |(?<=[([]|[.!?]\s{1,2}|\n\n|\n[ \t]*[*-] )|(?<=\n[ \t]*)(?=\p{Lu})/u.source;
/** The rest of a sentence, which may be wrapped. */
const REST = /(?:\([^()]*\)|\[[^[\]]*\]|[.!](?=[^\s)])|\n(?=[ \t]*\p{Ll})|[^.!()[\]\n])*[.!]?/u.source;
/** Such as `(via Ada Example)`, or `(thanks ada)` with a name in lower case. */
const BRACKETED_CREDIT = new RegExp(
  String.raw` ?[([](?:via (?:${LIKELY_PERSON})|(?!thanks to)(?:${CREDIT_WORDS}):?(?: [\p{L}\d_.-]+){1,3})[)\]]`,
  'gu',
);
const TAG = String.raw`\[(${FULL_NAME}|\[redacted\])\]`;
/** Such as `[Ada Example]`, at the start or the end of a line. */
const NAME_AS_TAG = new RegExp(`^${TAG}:? | ${TAG}$`, 'gmu');
/** Such as `by Ada Example (@ada)`. */
const NAME_WITH_CONTACT = new RegExp(
  String.raw`(?:(?<=\b(?:by|from|with|to|and) )(?:${FULL_NAME}|${NAME_WORD})|\[redacted\])${CONTACT}`,
  'gu',
);

const withoutCredits = creditRemover(ANY_PERSON);
const withoutLikelyCredits = creditRemover(LIKELY_PERSON);

/** Removes trailers and credits from a commit message, and redacts the addresses and the authors' names in the rest. */
export function cleanMessage(message: string, withoutNames: Redactor): string {
  const text = message.replace(BRACKETED_ADDRESS, REDACTED);
  return withoutCredits(withoutTrailers(withoutNames(redact(text, findAddresses(text)))))
    .replace(BRACKETED_CREDIT, '')
    .replace(NAME_AS_TAG, (tag, first, last) => ((first ?? last).split(' ').some(isCommonWord) ? tag : ''))
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n-{3,}\s*$/, '')
    .trim();
}

/** Returns a message's subject, cleaned as `cleanMessage` does. */
export function cleanSubject(message: string, withoutNames: Redactor): string {
  return subjectOf({ message: cleanMessage(firstParagraph(message), withoutNames) });
}

/** Takes credits, the authors' names and addresses out of a docstring. One such as `user@example.com` is nobody's, and stays. */
export function cleanDocumentation(text: string, withoutNames: Redactor): string {
  const real = findAddresses(text).filter(({ placeholder }) => !placeholder);
  return withoutLikelyCredits(withoutNames(redact(text, real)));
}

/** Returns a commit's subject as git defines it: the message's first paragraph, on one line. */
export function subjectOf({ message }: { message: string }): string {
  return firstParagraph(message).replace(/\s*\n\s*/g, ' ');
}

function firstParagraph(message: string): string {
  return message.split(/\r?\n\s*\n/)[0] ?? '';
}

function withoutTrailers(message: string): string {
  const kept: string[] = [];
  let trailerIndent: number | undefined;
  for (const [index, untrimmed] of message.split('\n').entries()) {
    const line = untrimmed.trimEnd();
    const indent = line.search(/\S/);
    // A trailer's value may go on in lines that are indented further.
    if (trailerIndent !== undefined && indent > trailerIndent) continue;
    // A subject such as `authors: sort by name` only looks like a trailer.
    const isTrailer =
      (index > 0 || /^\S+-by: .*\[redacted\]/i.test(line)) && TRAILERS.some((pattern) => pattern.test(line));
    trailerIndent = isTrailer ? indent : undefined;
    if (!isTrailer) kept.push(line);
  }
  return kept.join('\n');
}

/**
 * Returns a function that removes each credit that is a clause of its own, such as `(patch by @ada)`. In a credit that is
 * part of a sentence it redacts only the names, since the rest may describe the fix.
 */
function creditRemover(person: string): (text: string) => string {
  const intro = (words: string): string => String.raw`\b(?:${words})[,:]?\s`;
  const people = (first: string): string => String.raw`(?:${first})(?:(?:,?\sand|,|\s&)\s(?:${ANY_PERSON}))*`;
  const byAlone = String.raw`[Bb]y ${people(LIKELY_PERSON)}(?:\.|(?=[)\]\n]| \(|$))`;
  const clause = new RegExp(`(?:${CLAUSE_START})(?:${intro(CREDIT_WORDS)}${people(person)}${REST}|${byAlone})`, 'gu');
  const namesAfter = (words: string, first: string): RegExp => new RegExp(`(${words})${people(first)}`, 'gu');
  const atStart = namesAfter(String.raw`^\s*${intro(CREDIT_WORDS)}`, person);
  const thanked = namesAfter(intro(`${THANKS}|(?:${DONE_BY})(?=:)`), LIKELY_PERSON);
  const certain = namesAfter(intro(CREDIT_WORDS), CERTAIN_PERSON);
  return (text) =>
    text
      .replace(clause, '\0')
      .replace(/ ?(?:\(\0+\)|\[\0+\])|^[ *-]*\0+(?:\n|$| )| ?\0/gm, '')
      .replace(atStart, `$1${REDACTED}`)
      .replace(thanked, `$1${REDACTED}`)
      .replace(certain, `$1${REDACTED}`)
      .replace(NAME_WITH_CONTACT, REDACTED);
}

/** Lets a pattern's letters match in either case, and its spaces match a line end. The `i` flag would also make `\p{Lu}` match small letters. */
function inAnyCase({ source }: RegExp): string {
  return source.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`).replaceAll(' ', '\\s');
}

function redact(text: string, addresses: { start: number; end: number }[]): string {
  return addresses.reduceRight((rest, { start, end }) => rest.slice(0, start) + REDACTED + rest.slice(end), text);
}
