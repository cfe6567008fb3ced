import { randomUUID } from 'node:crypto';
import { parse } from 'lossless-json';
import { isFields, type Value } from '../../records/record.ts';

/** A key with nine characters that are each a letter of `__proto__` or an escape, with the `{` or `,` before it. */
const MAY_BE_PROTO_KEY = /([{,]\s*)("(?:[_prot]|\\u00[\da-fA-F]{2}){9}")(?=\s*:)/g;

/** Parses JSON as `JSON.parse` does, except that an integer that a double cannot hold exactly becomes a bigint. */
export function parseExactly(text: string): Value {
  // lossless-json assigns each key, which loses one named `__proto__`. That key is parsed under another name.
  let standIn: string | undefined;
  const renamed = text.replace(MAY_BE_PROTO_KEY, (whole, before, key) => {
    if (JSON.parse(key) !== '__proto__') return whole;
    standIn ??= randomUUID();
    return `${before}"${standIn}"`;
  });
  const value = parse(renamed, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Value;
  return standIn === undefined ? value : withProtoKeys(value, standIn);
}

function parseNumber(digits: string): number | bigint {
  return /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);
}

function withProtoKeys(value: Value, standIn: string): Value {
  if (Array.isArray(value)) return value.map((item) => withProtoKeys(item, standIn));
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key === standIn ? '__proto__' : key, withProtoKeys(item, standIn)]),
  );
}
