import { isFields, type Value } from '../../../records/record.ts';

/** Writes a value as the JSON that `parseRecord` reads back exactly. */
export function toJson(value: Value): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return value > 0 ? '1e999' : '-1e999';
    // Without an exponent, a number this large would be read back as a bigint.
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (!isFields(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, item]) => `${JSON.stringify(name)}:${toJson(item)}`)
    .join(',')}}`;
}
