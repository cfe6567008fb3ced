import { sha256 } from './digest.ts';
import type { Value } from './record.ts';

/** Hashes a JSON value. The spacing, escapes and order of keys in its source make no difference. */
export function valueDigest(value: Value): string {
  return sha256(canonical(value)).slice(0, 32);
}

function canonical(value: Value): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key] ?? null)}`).join(',')}}`;
}
