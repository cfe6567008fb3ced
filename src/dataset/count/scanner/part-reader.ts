import type { Config } from '../../config/config.ts';
import { parseRecord } from '../../corpus/json/record.ts';
import type { Layout } from '../../corpus/layout.ts';
import { readRoles, withSourceRoles } from '../../corpus/roles.ts';
import type { Visit } from '../../records/feed.ts';
import type { Entry, Fields, Value } from '../../records/record.ts';
import { canonicalDigest, canonicalJson } from '../../records/record-digest.ts';
import type { Position } from '../../text/position.ts';
import { CANONICAL, EMPTY_TEXT, OBJECT, OTHER_LIST, OTHER_TEXT, TEXT } from './protocol.ts';
import { columnsRead } from './shape-plan.ts';
import type { PartRequest } from './subscriptions.ts';
import type { WasmScanner } from './wasm-scanner.ts';

const LONG_VALUE_BYTES = 1024;

/** Passes the records of one shape to the collectors that read only parts of them. */
export class PartReader {
  hasReadLongValue = false;
  readonly #wasm: WasmScanner;
  readonly #config: Config;
  readonly #split: string | undefined;
  readonly visits: Visit[];
  readonly #layout: Layout;
  readonly #columns: { index: number; name: string }[];
  /** Every field in the order of `canonicalJson`, with the text that goes before its value. */
  #canonicalOrder?: { index: number; prefix: Buffer }[];

  /** `layout` and `types` describe the shape. */
  constructor(
    wasm: WasmScanner,
    requests: PartRequest[],
    { config, split }: { config: Config; split: string | undefined },
    layout: Layout,
    types: number[],
  ) {
    const names = layout.keys;
    const shape = names.map((name, index) => ({
      name,
      hasFields: types[index] === OBJECT || types[index] === OTHER_LIST,
    }));
    const chosen = requests.flatMap(({ choose, visit }) => {
      const parts = choose(shape);
      return parts ? { fields: [], roles: [], ...parts, visit } : [];
    });
    const roles = withSourceRoles(
      chosen.flatMap((parts) => parts.roles),
      config,
    );
    const bindings = layout.bindings.filter(({ role }) => roles.includes(role));
    const forRoles = bindings.flatMap((binding) => columnsRead(binding, names));
    const isRead = (name: string, index: number): boolean =>
      forRoles.includes(index) || chosen.some(({ fields }) => fields.some((field) => field === name));
    this.#wasm = wasm;
    this.#config = config;
    this.#split = split;
    this.visits = chosen.map(({ visit }) => visit);
    this.#layout = { ...layout, bindings };
    this.#columns = names.flatMap((name, index) => (isRead(name, index) ? { index, name } : []));
  }

  get isNeeded(): boolean {
    return this.visits.length > 0;
  }

  /** The indexes of the fields that are read. */
  get indexes(): number[] {
    return this.#columns.map(({ index }) => index);
  }

  /** Passes on the scanner's current line, and returns its record. */
  read(position: Position): Entry {
    const fields: Fields = {};
    for (const { index, name } of this.#columns) fields[name] = this.#valueAt(index, position);
    const entry = new PartialEntry(
      readRoles(fields, position, this.#layout, this.#config, this.#split),
      this,
      position,
    );
    for (const visit of this.visits) visit(entry, position, 1);
    return entry;
  }

  /** Computes the current line's `valueDigest`, without parsing its strings. */
  digest(position: Position): string {
    const wasm = this.#wasm;
    const { keys } = this.#layout;
    this.#canonicalOrder ??= keys.toSorted().map((name, place) => ({
      index: keys.indexOf(name),
      prefix: Buffer.from(`${place === 0 ? '{' : ','}${JSON.stringify(name)}:`),
    }));
    let end = CANONICAL;
    for (const { index, prefix } of this.#canonicalOrder) {
      const start = wasm.append(end, prefix);
      end =
        (isText(wasm.field(index).type) && wasm.appendCanonicalText(start, index)) ||
        wasm.append(start, canonicalJson(this.#valueAt(index, position)));
    }
    return canonicalDigest(wasm.bytes(CANONICAL, wasm.append(end, '}')));
  }

  #valueAt(index: number, position: Position): Value {
    const { start, end, type } = this.#wasm.field(index);
    if (end - start >= LONG_VALUE_BYTES) this.hasReadLongValue = true;
    if (!isText(type)) return parseRecord(`{"":${this.#wasm.text(start, end)}}`, position)[''] as Value;
    const text = this.#wasm.text(start + 1, end - 1);
    return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
  }
}

export function isText(type: number): boolean {
  return type === TEXT || type === OTHER_TEXT || type === EMPTY_TEXT;
}

/** Some parts of a record, which is hashed only if a collector asks. */
class PartialEntry implements Entry {
  readonly fields: Fields;
  readonly role: Entry['role'];
  readonly columns: Entry['columns'];
  readonly isIdentified: Entry['isIdentified'];
  readonly split: Entry['split'];
  readonly project: Entry['project'];
  readonly #reader: PartReader;
  readonly #position: Position;
  #digest?: string;

  constructor(parts: Entry, reader: PartReader, position: Position) {
    this.fields = parts.fields;
    this.role = parts.role;
    this.columns = parts.columns;
    this.isIdentified = parts.isIdentified;
    this.split = parts.split;
    this.project = parts.project;
    this.#reader = reader;
    this.#position = position;
  }

  get digest(): string {
    this.#digest ??= this.#reader.digest(this.#position);
    return this.#digest;
  }
}
