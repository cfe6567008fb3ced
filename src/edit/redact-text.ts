import { findAddresses } from '../model/addresses.ts';
import { isFields, type Value } from '../model/record.ts';

const REDACTED = '[redacted]';

/** An `@` as a URL, HTML or a string in source code may have it. */
const AT = String.raw`(?:\\?@|%40|&#0*64;|&#x0*40;|&commat;)`;

/** Finds an address in any letter case. */
export function addressPattern(address: string): RegExp {
  const spelt = address.replace(/[^\w]/g, (sign) => (sign === '@' ? AT : `[${sign}]`));
  return new RegExp(String.raw`(?<=^|[^a-z\d]|\\[nrt]|%[\da-f]{2})${spelt}(?![a-z\d])`, 'gi');
}

/** Where one address stands in a text, but not as part of a longer address. */
export function occurrencesOf(address: string, text: string): { start: number; end: number }[] {
  const candidates = Array.from(text.matchAll(addressPattern(address)), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  const addresses = candidates.length > 0 ? findAddresses(text) : [];
  return candidates.filter(
    ({ start, end }) =>
      !addresses.some((other) => other.start <= start && other.end >= end && other.end - other.start > end - start),
  );
}

/** A record's stored text with the address replaced, and every other character as it was. */
export function redactStored(stored: string, address: string, isJson: boolean): string {
  const { text, offsets } = isJson ? unescaped(stored) : { text: stored, offsets: undefined };
  const at = (index: number): number => offsets?.[index] ?? index;
  return occurrencesOf(address, text).reduceRight(
    (result, { start, end }) => result.slice(0, at(start)) + REDACTED + result.slice(at(end)),
    stored,
  );
}

/** JSON with its escapes decoded, since `\u0040` is an `@` too, and where each character was in the original. */
function unescaped(json: string): { text: string; offsets: Uint32Array } {
  const offsets = new Uint32Array(json.length + 1);
  let [length, done] = [0, 0];
  const copy = (end: number): void => {
    while (done < end) offsets[length++] = done++;
  };
  const text = json.replace(/\\(?:u[\da-f]{4}|.)/gi, (sequence, index: number) => {
    copy(index + 1);
    done = index + sequence.length;
    return JSON.parse(`"${sequence}"`);
  });
  copy(json.length + 1);
  return { text, offsets };
}

/** What a record reads as once its stored text is redacted. */
export function redactValue(value: Value, address: string): Value {
  if (typeof value === 'string') return redactStored(value, address, false);
  if (Array.isArray(value)) return value.map((item) => redactValue(item, address));
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [redactValue(key, address), redactValue(item, address)]),
  );
}
