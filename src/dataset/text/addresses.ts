import tlds from 'tlds' with { type: 'json' };

/** An email address inside a text. A placeholder has a domain that is reserved for examples. */
interface Address {
  start: number;
  end: number;
  placeholder: boolean;
}

const TOP_LEVEL = new Set(tlds);
/** The top-level domains that are also common endings of file names. */
const FILE_ENDING = /\.(py|md|sh|rs|zip)$/;
/** What follows the `@` in a file's name: a scale, a number or a date, a ticket, a commit, or a word for a version. */
const FILE_VERSION =
  /^(\d+x|v?\d[\d-]*|[a-z]+-\d+|[\da-f]{7,40}|latest|next|main|master|head|dev|draft|final|old|new|backup)\./;
/** A country's second-level domain, as in `lab.ac.rs`. No file is named so. */
const SECOND_LEVEL = /\.(ac|co|com|edu|gov|mil|net|org)\.\w+$/;
const RESERVED = /(^|\.)example\.(com|org|net)$|\.(test|invalid|example|localhost)$/;
const LOCAL_CHARACTER = /[\w.%+\-À-ÖØ-öø-ɏΆ-ӿ]/;
const LABEL = '[a-z\\dÀ-ÖØ-öø-ɏΆ-ӿ][a-z\\dÀ-ÖØ-öø-ɏΆ-ӿ-]{0,62}';
const DOMAIN = new RegExp(`${LABEL}(?:\\.${LABEL}){1,8}`, 'iy');
const LONGEST_LOCAL_PART = 64;

/**
 * Finds the email addresses in a text. It looks a bounded way left and right of each `@`, so the time is linear. In
 * code most `@` signs are something else, and are skipped: decorators, matrix products, git remotes, versions.
 */
export function findAddresses(text: string): Address[] {
  const found: Address[] = [];
  for (let at = text.indexOf('@'); at !== -1; at = text.indexOf('@', at + 1)) {
    const start = localPartStart(text, at, found.at(-1)?.end ?? 0);
    if (start === at) continue;
    DOMAIN.lastIndex = at + 1;
    const typed = DOMAIN.exec(text)?.[0].replace(/-+$/, '');
    if (typed === undefined) continue;

    const end = at + 1 + typed.length;
    const domain = typed.toLowerCase();
    const placeholder = RESERVED.test(domain);
    const ending = domain.slice(domain.lastIndexOf('.') + 1);
    if (!placeholder && !TOP_LEVEL.has(ending) && !ending.startsWith('xn--')) continue;
    const before = text.slice(Math.max(0, start - 200), start);
    if (isRemote(before, text.slice(start, at)) || isMessageId(before, domain) || isFileName(before, domain)) continue;
    if (!isCode(domain, text.slice(end, end + 40))) found.push({ start, end, placeholder });
  }
  return found;
}

/** Replaces each real email address with `[email]`. The tool counts addresses, but must never print or store one. */
export function maskAddresses(text: string): string {
  if (!text.includes('@')) return text;
  return findAddresses(text)
    .filter(({ placeholder }) => !placeholder)
    .reduceRight((masked, { start, end }) => `${masked.slice(0, start)}[email]${masked.slice(end)}`, text);
}

function localPartStart(text: string, at: number, minStart: number): number {
  const limit = Math.max(minStart, at - LONGEST_LOCAL_PART);
  let start = at;
  while (start > limit && LOCAL_CHARACTER.test(text.charAt(start - 1))) start--;
  // The `n` of a `\n` in a string literal is not part of the address, and nor is a diff's leading `+` or `-`.
  if (start < at && text[start - 1] === '\\' && 'nrt'.includes(text.charAt(start))) start++;
  while (start < at && '.%+-_'.includes(text.charAt(start))) start++;
  return start;
}

function isRemote(before: string, localPart: string): boolean {
  return localPart === 'git' || localPart === 'hg' || /:\/\/[^\s/@"'<>,?]*$/.test(before);
}

function isMessageId(before: string, domain: string): boolean {
  return (
    domain === 'mail.gmail.com' || /(message-id|in-reply-to|references)["']?:\s*["']?(<[^<>]*>\s*)*<?$/i.test(before)
  );
}

/** Tells `icon@2x.py` from an address in Paraguay. A text that could be either is an address, so that it is masked. */
function isFileName(before: string, domain: string): boolean {
  if (!FILE_ENDING.test(domain) || SECOND_LEVEL.test(domain) || /(<|mailto:)$/i.test(before)) return false;
  const isInPath = /(^|[\s"'`(=])[\w.~/-]*[\w.~]\/$/.test(before);
  return isInPath || FILE_VERSION.test(domain);
}

/**
 * Whether what looks like a domain is really a version, an attribute or a call. A person's name in brackets, as in
 * `a@b.de(A. Name)`, is not taken for a call.
 */
function isCode(domain: string, after: string): boolean {
  if (/^(v?\d+\.\d|self\.|\w\w?\.(data|dot|to|mm|int)$)/.test(domain) || /^_+[a-z\d]/i.test(after)) return true;
  return after.startsWith('(') && !/\.(com|org|net|edu|gov)$/.test(domain) && !/^\(\p{Lu}[\p{L}.]* \p{Lu}/u.test(after);
}
