import { sha256 } from '../text/digest.ts';
import type { Entry, Value } from './record.ts';

/** Hashes a JSON value. The spacing, escapes and order of keys in its source make no difference. */
export function valueDigest(value: Value): string {
  return canonicalDigest(canonicalJson(value));
}

/** Hashes a record, even one of which the scanner has read only parts. */
export function recordDigest(entry: Entry): string {
  return entry.digest ?? valueDigest(entry.fields);
}

/** Hashes the text that `canonicalJson` gives. */
export function canonicalDigest(json: string | Uint8Array): string {
  return sha256(json).slice(0, 32);
}

/** Writes a value as JSON without spaces, with its keys sorted. */
export function canonicalJson(value: Value): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key] ?? null)}`).join(',')}}`;
}
