import { isUtf8 } from 'node:buffer';
import { type DateFieldTest, dateFieldTest } from '../../corpus/date-fields.ts';
import type { CorpusFile } from '../../corpus/files.ts';
import { parseRecord } from '../../corpus/json/record.ts';
import { findLayout } from '../../corpus/layout.ts';
import { subscribe } from '../../records/collector.ts';
import type { Visit } from '../../records/feed.ts';
import { type Entry, type Fields, ROLES } from '../../records/record.ts';
import type { Position } from '../../text/position.ts';
import { abridge } from './abridge.ts';
import { type Block, positionIn } from './block.ts';
import { DateWatch } from './date-watch.ts';
import { doctestFilter } from './doctest-filter.ts';
import { LazyEntry } from './lazy-entry.ts';
import { type BlockReader, type Counting, LineParser } from './line-parser.ts';
import { PartReader } from './part-reader.ts';
import {
  BY_ROLES,
  BY_VALUES,
  FOR_DATES,
  FOR_DOCTEST,
  FOR_MATCH,
  FOR_PARTS,
  FOR_VALUES,
  FOR_WHOLE,
  GROUPS_VALUES,
  MAX_VALUE_GROUPS,
} from './protocol.ts';
import { planShape } from './shape-plan.ts';
import { type PartRequest, Subscriptions } from './subscriptions.ts';
import { type Host, WasmScanner } from './wasm-scanner.ts';

/** A group of similar records. Once their count is known, each of `visits` is called with the first record. */
interface Group {
  entry: Entry;
  position: Position;
  visits: Visit[];
  /** Whether the first record has been visited already, so that only the others remain to be counted. */
  isFirstCounted?: boolean;
}

interface Shape {
  /** The indexes of the fields that `abridge` must keep whole. */
  kept: Set<number>;
  dateWatch: DateWatch;
  parts: PartReader;
  values: PartReader;
  mayHaveDoctest(position: Position): boolean;
}

/** The reasons for which a record is parsed in full, and not abridged. */
const NEEDS_WHOLE = FOR_WHOLE | FOR_MATCH | FOR_DOCTEST;

const SPEC_REQUEST: PartRequest = { choose: () => ({ roles: ['spec'] }), visit() {} };

/** Returns the WebAssembly scanner if this thread can run it, and otherwise the plain parser. */
export function blockReader<State>(file: CorpusFile, counting: Counting<State>): BlockReader<State> {
  const wasm = WasmScanner.take();
  return wasm ? new Scanner(wasm, file, counting) : new LineParser(file, counting);
}

/**
 * The fast reader for JSON Lines. WebAssembly only validates the lines and groups the similar ones. The ordinary
 * JavaScript readers still decide what a record means, but they read only the first record of each group,
 * and the records that a collector asks for one by one.
 */
export class Scanner<State> implements BlockReader<State>, Host {
  readonly #file: string;
  readonly #counting: Counting<State>;
  readonly #feed: Subscriptions;
  readonly #parser: LineParser<State>;
  readonly #wasm: WasmScanner;
  readonly #groups = new Map<number, Group>();
  /** A number for each `ShapePlan.layout`, starting at 1. The number 0 rejects every line of a shape. */
  readonly #layoutIds = new Map<string, number>();
  /** What is known of each shape, by the address of its group. */
  readonly #shapes = new Map<number, Shape>();
  readonly #isDate: DateFieldTest;
  /** The first record of the latest group. One line may start several groups, and is then parsed only once. */
  #lastParsed?: Omit<Group, 'visits'> & { line: number };
  #block: Block = { parts: [], line: 1 };
  #valueGroups = 0;
  parsesAll: boolean;

  constructor(wasm: WasmScanner, file: CorpusFile, counting: Counting<State>) {
    this.#file = file.path;
    this.#counting = counting;
    this.#isDate = dateFieldTest(counting.config);
    this.#feed = new Subscriptions(file.split);
    this.#parser = new LineParser(file, counting);
    this.#wasm = wasm;
    wasm.host = this;
    subscribe(counting.collector, this.#parser.state, this.#feed);
    this.parsesAll = this.#feed.records.some(({ reason }) => reason === FOR_WHOLE);
  }

  read(block: Block): number {
    const bytes = this.#wasm.load(block.parts);
    if (!bytes || !isUtf8(bytes)) return this.#parser.read(block);
    this.#block = block;
    try {
      const wantedReasons = this.#feed.records.reduce((bits, { reason }) => bits | reason, FOR_PARTS | FOR_VALUES);
      const count = this.#wasm.scan(block.line, wantedReasons) - block.line;
      // The keys' positions can be looked up only in their own block.
      if (block.origins) this.#wasm.flushKeys();
      return count;
    } catch (error) {
      // The error came from an abridged record. Parse the block again in full, to throw the plain reader's message.
      this.#parser.read(block, this.#counting.collector.start());
      throw error;
    }
  }

  finish(): State {
    this.#wasm.release();
    return this.#parser.finish();
  }

  discard(): void {
    this.#wasm.host = undefined;
    this.#wasm.release();
  }

  onShape(group: number, planAddress: number): number {
    const names = this.#wasm.names();
    // With a repeated name or `__proto__`, the parsed record would not have the fields that WebAssembly sees. A plan of
    // just 0 sends every line of this shape to the plain parser.
    const hasRepeatedName = new Set(names).size < names.length;
    if (hasRepeatedName || names.includes('__proto__')) return this.#wasm.write(planAddress, [0]);

    const { config, roles = ROLES } = this.#counting;
    const roleLayout = findLayout(names, roles, config, this.#position());
    const types = this.#wasm.fields().map(({ type }) => type);
    const { layout, words, kept, readAsDates } = planShape(names, types, roleLayout.bindings, this.#feed.roles);
    if (!this.#layoutIds.has(layout)) this.#layoutIds.set(layout, this.#layoutIds.size + 1);
    const readerFor = (requests: PartRequest[]): PartReader =>
      new PartReader(this.#wasm, requests, { config, split: this.#feed.split }, roleLayout, types);
    const [parts, values] = [readerFor(this.#feed.parts), readerFor(this.#feed.values)];
    const plan = [this.#layoutIds.get(layout) ?? 0, ...words, values.indexes.length, ...values.indexes];
    const size = this.#wasm.write(planAddress, plan);
    const unchecked = [...names.entries()].filter(([index]) => !readAsDates.includes(index));
    const dateWatch = new DateWatch(this.#wasm, planAddress + size, unchecked);
    const mayHaveDoctest = doctestFilter(this.#wasm, roleLayout, readerFor([SPEC_REQUEST]));
    this.#shapes.set(group, { kept, dateWatch, parts, values, mayHaveDoctest });
    this.#setShapeFlags(group);
    return size + dateWatch.narrow(this.#startGroup(group, group, this.#feed.groups.shape), this.#isDate);
  }

  onGroup(shape: number, group: number, by: number): void {
    if (by === BY_VALUES) {
      this.#startValueGroup(shape, group);
      return;
    }
    const entry = this.#startGroup(shape, group, this.#feed.groups[by === BY_ROLES ? 'roles' : 'years']);
    if (by === BY_ROLES && this.#feed.tests.some((test) => test(entry))) this.#wasm.setFlags(group, FOR_MATCH);
  }

  onRecord(shape: number, found: number): void {
    const position = this.#position();
    const { dateWatch, parts, values, mayHaveDoctest } = this.#shapes.get(shape) as Shape;
    const reasons = found & FOR_DOCTEST && !mayHaveDoctest(position) ? found & ~FOR_DOCTEST : found;
    if (reasons & FOR_PARTS) parts.read(position);
    if (reasons & FOR_VALUES) values.read(position);
    this.parsesAll ||= parts.hasReadLongValue || values.hasReadLongValue;
    if ((reasons & ~(FOR_PARTS | FOR_VALUES)) === 0) return;
    const entryFor = (reason: number): Entry =>
      new LazyEntry(this.#parseFields(shape, reason, position), this.#feed.split, position, this.#parser.withRoles);
    const whole = reasons & NEEDS_WHOLE ? entryFor(FOR_WHOLE) : undefined;
    for (const { reason, visit } of this.#feed.records)
      if (reason & reasons) visit(whole ?? entryFor(reason), position, 1);
    if (reasons & FOR_DATES) dateWatch.narrow(whole ?? entryFor(FOR_DATES), this.#isDate);
  }

  onRejectedLine(): void {
    const { lineStart, lineEnd } = this.#wasm;
    this.#parser.readLine(this.#wasm.bytes(lineStart, lineEnd), this.#position());
  }

  takeGroups(): void {
    for (const [group, { entry, position, visits, isFirstCounted }] of this.#groups) {
      const records = this.#wasm.recordsIn(group) - (isFirstCounted ? 1 : 0);
      if (records > 0) for (const visit of visits) visit(entry, position, records);
    }
    for (const table of [this.#groups, this.#layoutIds, this.#shapes]) table.clear();
  }

  takeKeyBatch(rows: number, idBytes: number, fingerprintBytes: number): void {
    const batch = this.#wasm.keyBatch(this.#file, rows, idBytes, fingerprintBytes);
    const { line: first, origins } = this.#block;
    const inFile = (numbers: Uint32Array): Uint32Array => batch.lines.map((line) => numbers[line - first] as number);
    const placed = origins
      ? { ...batch, lines: inFile(origins.lines), items: origins.items && inFile(origins.items) }
      : batch;
    for (const handle of this.#feed.keyBatchHandlers) handle(placed);
  }

  /** Says which of a shape's records WebAssembly must pass on. Once values prove too varied, they are not grouped. */
  #setShapeFlags(shape: number): void {
    const { parts, values } = this.#shapes.get(shape) as Shape;
    const forValues = this.#valueGroups < MAX_VALUE_GROUPS ? GROUPS_VALUES : FOR_VALUES;
    this.#wasm.setFlags(shape, (parts.isNeeded ? FOR_PARTS : 0) | (values.isNeeded ? forValues : 0));
  }

  #startValueGroup(shape: number, group: number): void {
    const { values } = this.#shapes.get(shape) as Shape;
    const position = this.#position();
    this.#groups.set(group, { entry: values.read(position), position, visits: values.visits, isFirstCounted: true });
    if (++this.#valueGroups >= MAX_VALUE_GROUPS) this.#setShapeFlags(shape);
  }

  /** Starts a group at the current line, and returns that line's record. */
  #startGroup(shape: number, group: number, visits: Visit[]): Entry {
    const { line } = this.#wasm;
    if (this.#lastParsed?.line !== line) {
      const position = this.#position();
      this.#lastParsed = {
        entry: this.#parser.withRoles(this.#parseFields(shape, 0, position), position),
        position,
        line,
      };
    }
    this.#groups.set(group, { entry: this.#lastParsed.entry, position: this.#lastParsed.position, visits });
    return this.#lastParsed.entry;
  }

  #position(): Position {
    return positionIn(this.#block, this.#file, this.#wasm.line);
  }

  #parseFields(shape: number, reason: number, position: Position): Fields {
    const wasm = this.#wasm;
    const text =
      reason === FOR_WHOLE
        ? wasm.text(wasm.lineStart, wasm.lineEnd)
        : abridge(wasm, (this.#shapes.get(shape) as Shape).kept, reason);
    return parseRecord(text, position);
  }
}
