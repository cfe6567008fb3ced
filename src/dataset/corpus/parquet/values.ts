import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { type FileMetaData, type ParquetParsers, parquetSchema, type SchemaElement, type SchemaTree } from 'hyparquet';
import type { Value } from '../../records/record.ts';
import { decode } from '../../text/decode.ts';
import { quoted } from '../../text/phrases.ts';
import { parseExactly } from '../json/exact.ts';
import { UnsupportedDataError } from '../unsupported-data.ts';
import { DEFAULT_PARSERS } from './hyparquet-internals.ts';

type Convert = (value: unknown) => Value;
type Struct = Record<string, unknown>;

/** hyparquet assigns each field, which loses one named `__proto__`. That field is read under this name. */
const PROTO_STAND_IN = randomUUID();

const readName = (name: string): string => (name === '__proto__' ? PROTO_STAND_IN : name);

/** Reads one top-level field. */
export interface FieldReader {
  name: string;
  /** The name under which hyparquet gives the field. */
  column: string;
  /** Turns a value from hyparquet into what the same record would hold in JSON. */
  convert: Convert;
}

/** Thrown for a value that is valid Parquet, but that a record cannot hold. The message says what it is. */
class UnreadableValue extends Error {}

/** Returns hyparquet's parsers of single values. They do not know their column, so they return an error as a value. */
export function valueParsers(file: string): ParquetParsers {
  // DuckDB writes an infinite date or time as the largest integer of its type, or the negative of that.
  const orInfinity =
    <Stored extends number | bigint>(largest: Stored, parse: (stored: Stored) => unknown) =>
    (stored: Stored): unknown =>
      stored === largest ? 'infinity' : -stored === largest ? '-infinity' : parse(stored);
  const largest = 2n ** 63n - 1n;
  return {
    ...DEFAULT_PARSERS,
    dateFromDays: orInfinity(2 ** 31 - 1, DEFAULT_PARSERS.dateFromDays),
    timestampFromMilliseconds: orInfinity(largest, DEFAULT_PARSERS.timestampFromMilliseconds),
    timestampFromMicroseconds: orInfinity(largest, DEFAULT_PARSERS.timestampFromMicroseconds),
    timestampFromNanoseconds: orInfinity(largest, DEFAULT_PARSERS.timestampFromNanoseconds),
    stringFromBytes: (bytes) => bytes && decode(bytes, { file }),
    jsonFromBytes(bytes) {
      try {
        return bytes && parseExactly(new TextDecoder().decode(bytes));
      } catch {
        return new UnreadableValue('JSON that is not valid');
      }
    },
  };
}

/**
 * Returns the readers of a file's fields. hyparquet rounds decimals, refuses intervals and BSON, and misreads some lists
 * and maps, so this takes those annotations off `metadata`, and the readers apply them.
 */
export function takeOverValues(metadata: FileMetaData): FieldReader[] {
  const readers = parquetSchema(metadata).children.map((child) => ({
    name: child.element.name,
    column: readName(child.element.name),
    convert: namingColumn(child.element.name, fieldConverter(child)),
  }));
  for (const element of metadata.schema) element.name = readName(element.name);
  for (const { meta_data } of metadata.row_groups.flatMap(({ columns }) => columns))
    if (meta_data) meta_data.path_in_schema = meta_data.path_in_schema.map(readName);
  return readers;
}

function namingColumn(name: string, convert: Convert): Convert {
  return (value) => {
    try {
      return convert(value);
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      const remedy = 'Export the file again, with that column cast to text.';
      throw new UnsupportedDataError(`The column ${quoted(name)} holds ${error.message}. ${remedy}`);
    }
  };
}

/** Makes the converter for a field, which may be null or repeated. */
function fieldConverter(node: SchemaTree): Convert {
  const convert = itemConverter(node);
  if (node.element.repetition_type === 'REPEATED') return (items) => (items as unknown[]).map(convert);
  return (value) => (value === null || value === undefined ? null : convert(value));
}

function itemConverter(node: SchemaTree): Convert {
  const { element, children } = node;
  const { logical_type: logical } = element;
  const annotation = element.converted_type ?? logical?.type;
  if (annotation === 'DECIMAL') {
    const scale = element.scale ?? (logical?.type === 'DECIMAL' ? logical.scale : 0);
    dropAnnotation(element);
    return (unscaled) => exactDecimal(asInteger(unscaled), scale);
  }
  if (annotation === 'INTERVAL' || annotation === 'BSON') dropAnnotation(element);
  if (annotation === 'INTERVAL') return (bytes) => isoDuration(Buffer.from(bytes as Uint8Array));
  const [repeated] = children;
  if (!repeated || annotation === 'VARIANT') return asValue;
  if (children.length > 1 || repeated.element.repetition_type !== 'REPEATED') return structConverter(node);

  const isMap = annotation === 'MAP' || annotation === 'MAP_KEY_VALUE';
  if (!isMap && annotation !== 'LIST') return structConverter(node);
  dropAnnotation(element);
  const name = readName(repeated.element.name);
  const convert = isMap ? mapConverter(repeated) : listConverter(repeated, element.name);
  return (group) => convert((group as Record<string, Struct[]>)[name] ?? []);
}

function structConverter({ children }: SchemaTree): Convert {
  const fields = children.map((child) => [child.element.name, childReader(child)] as const);
  return (struct) => Object.fromEntries(fields.map(([name, read]) => [name, read(struct as Struct)]));
}

function childReader(child: SchemaTree): (struct: Struct) => Value {
  const name = readName(child.element.name);
  const convert = fieldConverter(child);
  return (struct) => convert(struct[name]);
}

/** Follows the format's rules for older lists, in which the repeated field is the item instead of wrapping it. */
function listConverter(repeated: SchemaTree, listName: string): (items: Struct[]) => Value {
  const [only, second] = repeated.children;
  const isWrapper =
    only &&
    !second &&
    only.element.repetition_type !== 'REPEATED' &&
    !['array', `${listName}_tuple`].includes(repeated.element.name);
  const read = isWrapper ? childReader(only) : itemConverter(repeated);
  return (items) => items.map(read);
}

/** A map becomes an object. A map that has keys and no values becomes a list of its keys. */
function mapConverter(pair: SchemaTree): (pairs: Struct[]) => Value {
  dropAnnotation(pair.element);
  const [readKey, readValue] = pair.children.map(childReader);
  if (!readKey) throw new Error('a map has no keys');
  if (!readValue) return (pairs) => pairs.map(readKey);
  return (pairs) => Object.fromEntries(pairs.map((each) => [keyText(readKey(each)), readValue(each)]));
}

function keyText(key: Value): string {
  if (typeof key !== 'object') return String(key);
  return JSON.stringify(key, (_, part) => (typeof part === 'bigint' ? String(part) : part));
}

function dropAnnotation(element: SchemaElement): void {
  element.converted_type = undefined;
  element.logical_type = undefined;
}

/** Reads a decimal's unscaled value, which is stored as an integer or as big-endian two's complement bytes. */
function asInteger(stored: unknown): bigint {
  if (!(stored instanceof Uint8Array)) return BigInt(stored as number | bigint);
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString('hex')}`));
}

/** Gives a whole decimal as an integer. Any other is a number if a double keeps all its digits, and text if not. */
function exactDecimal(unscaled: bigint, scale: number): Value {
  const unit = 10n ** BigInt(scale);
  if (unscaled % unit === 0n) return asValue(unscaled / unit);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  const text = `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale).replace(/0+$/, '')}`;
  const significant = (number: string): string => number.replace(/e.*|\D/g, '').replace(/^0+/, '');
  return significant(String(Number(text))) === significant(text) ? Number(text) : text;
}

/** An interval is stored as three counts, of months, days and milliseconds. */
function isoDuration(bytes: Buffer): string {
  return `P${bytes.readUInt32LE(0)}M${bytes.readUInt32LE(4)}DT${bytes.readUInt32LE(8) / 1000}S`;
}

/** Converts a value that needs no schema to be understood. */
function asValue(value: unknown): Value {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== 'object' || value === null) return Number.isNaN(value) ? null : ((value ?? null) as Value);
  if (value instanceof UnreadableValue) throw value;
  if (value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw new UnreadableValue('a date that is over 270,000 years away');
    return value.toISOString();
  }
  if (value instanceof Uint8Array) return Buffer.from(value).toString(isUtf8(value) ? 'utf8' : 'base64');
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], asValue);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asValue(item)]));
}
