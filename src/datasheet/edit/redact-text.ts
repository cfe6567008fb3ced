import { isFields, type Value } from '../../dataset/records/record.ts';
import { findAddresses } from '../../dataset/text/addresses.ts';

const REDACTED = '[redacted]';

/** Matches an `@`, plain or escaped as in a URL, in HTML or in a string in source code. */
const AT = String.raw`(?:\\?@|%40|&#0*64;|&#x0*40;|&commat;)`;

/**
 * These match what separates an address from a word that is written against it: an ellipsis, a dash typed as two
 * hyphens, a URL escape, or a full stop before a capitalised word. One dot or hyphen, as in mary.jane@, joins instead.
 */
const ENDS_IN_PUNCTUATION = /([.+_-]{2}|%[\da-fA-F]{2})$/;
const STARTS_WITH_PUNCTUATION = /^(--|\.[A-Z][a-z])/;

/** Builds a pattern that matches one email address in any letter case, even if its `@` is escaped. */
export function addressPattern(address: string): RegExp {
  const spelt = address.replace(/[^\w]/g, (character) => (character === '@' ? AT : `[${character}]`));
  return new RegExp(String.raw`(?<=^|[^a-z\d]|\\[nrt]|%[\da-f]{2})${spelt}(?![a-z\d])`, 'gi');
}

/** Finds each occurrence of an address in a text, except where it is part of a longer address. */
export function occurrencesOf(address: string, text: string): { start: number; end: number }[] {
  const candidates = Array.from(text.matchAll(addressPattern(address)), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  const addresses = candidates.length > 0 ? findAddresses(text) : [];
  return candidates.filter(({ start, end }) => {
    const around = addresses.find((other) => other.start <= start && other.end >= end);
    const continuesBefore =
      around && around.start < start && !ENDS_IN_PUNCTUATION.test(text.slice(around.start, start));
    const continuesAfter = around && around.end > end && !STARTS_WITH_PUNCTUATION.test(text.slice(end, around.end));
    return !continuesBefore && !continuesAfter;
  });
}

/** Replaces the address in a record's raw text, and leaves every other character as it was. */
export function redactStored(stored: string, address: string, isJson: boolean): string {
  const { text, offsets } = isJson ? unescaped(stored) : { text: stored, offsets: undefined };
  const at = (index: number): number => offsets?.[index] ?? index;
  return occurrencesOf(address, text).reduceRight(
    (result, { start, end }) => result.slice(0, at(start)) + REDACTED + result.slice(at(end)),
    stored,
  );
}

/**
 * Decodes the escapes in JSON text, since `\u0040` is an `@` too. `offsets` maps each index in the decoded text to its
 * index in the original.
 */
function unescaped(json: string): { text: string; offsets: Uint32Array } {
  const offsets = new Uint32Array(json.length + 1);
  let length = 0;
  let sourceIndex = 0;
  const copy = (end: number): void => {
    while (sourceIndex < end) offsets[length++] = sourceIndex++;
  };
  const text = json.replace(/\\(?:u[\da-f]{4}|.)/gi, (sequence, index: number) => {
    copy(index + 1);
    sourceIndex = index + sequence.length;
    return JSON.parse(`"${sequence}"`);
  });
  copy(json.length + 1);
  return { text, offsets };
}

/** Replaces the address in a parsed value, keys included. This equals redacting the raw text and parsing it again. */
export function redactValue(value: Value, address: string): Value {
  if (typeof value === 'string') return redactStored(value, address, false);
  if (Array.isArray(value)) return value.map((item) => redactValue(item, address));
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redactValue(key, address), redactValue(item, address)]),
  );
}
