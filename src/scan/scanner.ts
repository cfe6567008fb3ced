import { isUtf8 } from 'node:buffer';
import type { Config } from '../config/config.ts';
import { type DateFieldTest, dateFieldTest } from '../corpus/date-fields.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { parseRecord } from '../corpus/json-record.ts';
import { findLayout } from '../corpus/layout.ts';
import { type Collector, subscribe } from '../model/collector.ts';
import type { Visit } from '../model/feed.ts';
import type { Position } from '../model/position.ts';
import { type Entry, type Fields, ROLES } from '../model/record.ts';
import { abridge } from './abridge.ts';
import { DateWatch } from './date-watch.ts';
import { LazyEntry } from './lazy-entry.ts';
import { type BlockReader, Parser } from './parser.ts';
import { BY_YEARS, FOR_DATES, FOR_WHOLE } from './protocol.ts';
import { planShape } from './shape-plan.ts';
import { Subscriptions } from './subscriptions.ts';
import { type Host, WasmScanner } from './wasm-scanner.ts';

/** A group of similar records. Once their count is known, each of `visits` is called with the first record. */
interface Group {
  entry: Entry;
  position: Position;
  visits: Visit[];
}

/** Returns the WebAssembly scanner if this thread can run it, and otherwise the plain parser. */
export function blockReader<State>(
  file: CorpusFile,
  config: Config,
  collector: Collector<State, unknown>,
): BlockReader<State> {
  const wasm = WasmScanner.take();
  return wasm ? new Scanner(wasm, file, config, collector) : new Parser(file, config, collector);
}

/**
 * The fast reader for JSON Lines. WebAssembly only validates the lines and groups the similar ones. The ordinary
 * JavaScript readers still decide what a record means, but they see only the first record of each group.
 */
export class Scanner<State> implements BlockReader<State>, Host {
  readonly #file: string;
  readonly #config: Config;
  readonly #collector: Collector<State, unknown>;
  readonly #feed: Subscriptions;
  readonly #parser: Parser<State>;
  readonly #wasm: WasmScanner;
  readonly #groups = new Map<number, Group>();
  /** A number for each `ShapePlan.layout`, starting at 1. The number 0 rejects every line of a shape. */
  readonly #layoutIds = new Map<string, number>();
  /** The fields that `abridge` must keep whole, by the address of the shape's group. */
  readonly #keptFields = new Map<number, Set<number>>();
  readonly #dateWatches = new Map<number, DateWatch>();
  readonly #isDate: DateFieldTest;
  /** The first record of the latest group. One line may start several groups, and is then parsed only once. */
  #lastParsed?: Omit<Group, 'visits'>;

  constructor(wasm: WasmScanner, file: CorpusFile, config: Config, collector: Collector<State, unknown>) {
    this.#file = file.path;
    this.#config = config;
    this.#collector = collector;
    this.#isDate = dateFieldTest(config);
    this.#feed = new Subscriptions(file.split);
    this.#parser = new Parser(file, config, collector);
    this.#wasm = wasm;
    wasm.host = this;
    subscribe(collector, this.#parser.state, this.#feed);
  }

  get parsesAll(): boolean {
    return this.#feed.records.some(({ reason }) => reason === FOR_WHOLE);
  }

  read(parts: readonly Uint8Array[], line: number): number {
    const bytes = this.#wasm.load(parts);
    if (!bytes || !isUtf8(bytes)) return this.#parser.read(parts, line);
    try {
      const wantedReasons = this.#feed.records.reduce((bits, { reason }) => bits | reason, 0);
      return this.#wasm.scan(line, wantedReasons) - line;
    } catch (error) {
      // The error came from an abridged record. Parse the block again in full, to throw the plain reader's message.
      this.#parser.read(parts, line, this.#collector.start());
      throw error;
    }
  }

  finish(): State {
    this.#wasm.release();
    return this.#parser.finish();
  }

  onShape(group: number, planAddress: number): number {
    const names = this.#wasm.names();
    // With a repeated name or `__proto__`, the parsed record would not have the fields that WebAssembly sees. A plan of
    // just 0 sends every line of this shape to the plain parser.
    const hasRepeatedName = new Set(names).size < names.length;
    if (hasRepeatedName || names.includes('__proto__')) return this.#wasm.write(planAddress, [0]);

    const { bindings } = findLayout(names, ROLES, this.#config, this.#position());
    const types = this.#wasm.fields().map(({ type }) => type);
    const { layout, words, kept, readAsDates } = planShape(names, types, bindings, this.#feed.roles);
    if (!this.#layoutIds.has(layout)) this.#layoutIds.set(layout, this.#layoutIds.size + 1);
    this.#keptFields.set(group, kept);
    const entry = this.#startGroup(group, group, this.#feed.groups.shape);
    const size = this.#wasm.write(planAddress, [this.#layoutIds.get(layout) ?? 0, ...words]);
    const unchecked = [...names.entries()].filter(([index]) => !readAsDates.includes(index));
    const dateWatch = new DateWatch(this.#wasm, planAddress + size, unchecked);
    this.#dateWatches.set(group, dateWatch);
    return size + dateWatch.narrow(entry, this.#isDate);
  }

  onGroup(shape: number, group: number, by: number): void {
    this.#startGroup(shape, group, this.#feed.groups[by === BY_YEARS ? 'years' : 'roles']);
  }

  onRecord(shape: number, reasons: number): void {
    const position = this.#position();
    const entryFor = (reason: number): Entry =>
      new LazyEntry(this.#parseFields(shape, reason, position), this.#feed.split, position, this.#parser.withRoles);
    const whole = reasons & FOR_WHOLE ? entryFor(FOR_WHOLE) : undefined;
    for (const { reason, visit } of this.#feed.records)
      if (reason & reasons) visit(whole ?? entryFor(reason), position, 1);
    if (reasons & FOR_DATES) this.#dateWatches.get(shape)?.narrow(whole ?? entryFor(FOR_DATES), this.#isDate);
  }

  onRejectedLine(): void {
    const { line, lineStart, lineEnd } = this.#wasm;
    this.#parser.read([this.#wasm.bytes(lineStart, lineEnd)], line);
  }

  takeGroups(): void {
    for (const [group, { entry, position, visits }] of this.#groups) {
      const records = this.#wasm.recordsIn(group);
      for (const visit of visits) visit(entry, position, records);
    }
    for (const table of [this.#groups, this.#layoutIds, this.#keptFields, this.#dateWatches]) table.clear();
  }

  takeKeyBatch(rows: number, idBytes: number, fingerprintBytes: number): void {
    const batch = this.#wasm.keyBatch(this.#file, rows, idBytes, fingerprintBytes);
    for (const handle of this.#feed.keyBatchHandlers) handle(batch);
  }

  /** Starts a group at the current line, and returns that line's record. */
  #startGroup(shape: number, group: number, visits: Visit[]): Entry {
    if (this.#lastParsed?.position.line !== this.#wasm.line) {
      const position = this.#position();
      this.#lastParsed = { entry: this.#parser.withRoles(this.#parseFields(shape, 0, position), position), position };
    }
    this.#groups.set(group, { entry: this.#lastParsed.entry, position: this.#lastParsed.position, visits });
    return this.#lastParsed.entry;
  }

  #position(): Position {
    return { file: this.#file, line: this.#wasm.line };
  }

  #parseFields(shape: number, reason: number, position: Position): Fields {
    const wasm = this.#wasm;
    const text =
      reason === FOR_WHOLE
        ? wasm.text(wasm.lineStart, wasm.lineEnd)
        : abridge(wasm, this.#keptFields.get(shape) ?? new Set(), reason);
    return parseRecord(text, position);
  }
}
