import { isUtf8 } from 'node:buffer';
import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { parseRecord } from '../corpus/json-record.ts';
import { findLayout } from '../corpus/layout.ts';
import { type Collector, subscribe } from '../model/collector.ts';
import type { Visit } from '../model/feed.ts';
import type { Position } from '../model/position.ts';
import { type Entry, type Fields, ROLES } from '../model/record.ts';
import { abridge } from './abridge.ts';
import { LazyEntry } from './lazy-entry.ts';
import { type BlockReader, Parser } from './parser.ts';
import { BY_YEARS, FOR_WHOLE } from './protocol.ts';
import { planShape } from './shape-plan.ts';
import { Subscriptions } from './subscriptions.ts';
import { type Host, WasmScanner } from './wasm-scanner.ts';

/** The first of some records that are alike, waiting for their count. */
interface Group {
  entry: Entry;
  position: Position;
  visits: Visit[];
}

/** The scanner, wherever this thread can run it. */
export function blockReader<State>(
  file: CorpusFile,
  config: Config,
  collector: Collector<State, unknown>,
): BlockReader<State> {
  const machine = WasmScanner.take();
  return machine ? new Scanner(machine, file, config, collector) : new Parser(file, config, collector);
}

/**
 * The machine only checks the lines and finds which are alike. What a record means is still decided by the plain
 * readers, which see one record of each group.
 */
export class Scanner<State> implements BlockReader<State>, Host {
  readonly #file: string;
  readonly #config: Config;
  readonly #collector: Collector<State, unknown>;
  readonly #feed: Subscriptions;
  readonly #plain: Parser<State>;
  readonly #machine: WasmScanner;
  readonly #groups = new Map<number, Group>();
  readonly #layouts = new Map<string, number>();
  /** By a shape's group. */
  readonly #kept = new Map<number, Set<number>>();
  /** The last record that was abridged, since one line may start several groups. */
  #last?: Omit<Group, 'visits'>;

  constructor(machine: WasmScanner, file: CorpusFile, config: Config, collector: Collector<State, unknown>) {
    this.#file = file.path;
    this.#config = config;
    this.#collector = collector;
    this.#feed = new Subscriptions(file.split);
    this.#plain = new Parser(file, config, collector);
    this.#machine = machine;
    machine.host = this;
    subscribe(collector, this.#plain.state, this.#feed);
  }

  get parsesAll(): boolean {
    return this.#feed.records.some(({ reason }) => reason === FOR_WHOLE);
  }

  read(parts: readonly Uint8Array[], line: number): number {
    const bytes = this.#machine.load(parts);
    if (!bytes || !isUtf8(bytes)) return this.#plain.read(parts, line);
    try {
      const wanted = this.#feed.records.reduce((bits, { reason }) => bits | reason, 0);
      return this.#machine.scan(line, wanted) - line;
    } catch (error) {
      // The fault was met in an abridged record. The message is the one that the whole record gives.
      this.#plain.read(parts, line, this.#collector.start());
      throw error;
    }
  }

  finish(): State {
    this.#machine.release();
    return this.#plain.finish();
  }

  onShape(group: number, address: number): number {
    const names = this.#machine.names();
    // A name that is given twice, or that JavaScript treats apart, does not make the field that the machine sees.
    if (new Set(names).size < names.length || names.includes('__proto__')) return this.#machine.write(address, [0]);

    const { bindings } = findLayout(names, ROLES, this.#config, this.#position());
    const types = this.#machine.fields().map(({ type }) => type);
    const { layout, words, kept } = planShape(names, types, bindings, this.#feed.roles);
    if (!this.#layouts.has(layout)) this.#layouts.set(layout, this.#layouts.size + 1);
    this.#kept.set(group, kept);
    this.#open(group, group, this.#feed.groups.shape);
    return this.#machine.write(address, [this.#layouts.get(layout) ?? 0, ...words]);
  }

  onGroup(shape: number, group: number, by: number): void {
    this.#open(shape, group, this.#feed.groups[by === BY_YEARS ? 'years' : 'roles']);
  }

  onRecord(shape: number, reasons: number): void {
    const position = this.#position();
    const entryFor = (reason: number): Entry =>
      new LazyEntry(this.#fields(shape, reason, position), this.#feed.split, position, this.#plain.withRoles);
    const whole = reasons & FOR_WHOLE ? entryFor(FOR_WHOLE) : undefined;
    for (const { reason, visit } of this.#feed.records)
      if (reason & reasons) visit(whole ?? entryFor(reason), position, 1);
  }

  onOther(): void {
    const { line, lineStart, lineEnd } = this.#machine;
    this.#plain.read([this.#machine.bytes(lineStart, lineEnd)], line);
  }

  takeGroups(): void {
    for (const [group, { entry, position, visits }] of this.#groups) {
      const records = this.#machine.recordsIn(group);
      for (const visit of visits) visit(entry, position, records);
    }
    for (const table of [this.#groups, this.#layouts, this.#kept]) table.clear();
  }

  takeRun(rows: number, idBytes: number, fingerprintBytes: number): void {
    const run = this.#machine.run(this.#file, rows, idBytes, fingerprintBytes);
    for (const take of this.#feed.runs) take(run);
  }

  #open(shape: number, group: number, visits: Visit[]): void {
    if (this.#last?.position.line !== this.#machine.line) {
      const position = this.#position();
      this.#last = { entry: this.#plain.withRoles(this.#fields(shape, 0, position), position), position };
    }
    this.#groups.set(group, { entry: this.#last.entry, position: this.#last.position, visits });
  }

  #position(): Position {
    return { file: this.#file, line: this.#machine.line };
  }

  #fields(shape: number, reason: number, position: Position): Fields {
    const machine = this.#machine;
    const text =
      reason === FOR_WHOLE
        ? machine.text(machine.lineStart, machine.lineEnd)
        : abridge(machine, this.#kept.get(shape) ?? new Set(), reason);
    return parseRecord(text, position);
  }
}
