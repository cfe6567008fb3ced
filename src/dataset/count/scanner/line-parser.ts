import type { Config } from '../../config/config.ts';
import type { CorpusFile } from '../../corpus/files.ts';
import { parseLine } from '../../corpus/json/json.ts';
import { splitLines } from '../../corpus/lines.ts';
import { type RoleReader, roleReader } from '../../corpus/roles.ts';
import type { Collector } from '../../records/collector.ts';
import type { Role } from '../../records/record.ts';
import type { Position } from '../../text/position.ts';
import { type Block, positionIn } from './block.ts';

/** What to count in a file, and how to read its records. */
export interface Counting<State> {
  config: Config;
  collector: Collector<State, unknown>;
  /** The roles to read. By default, all. */
  roles?: readonly Role[];
}

/** Counts a file one block at a time. */
export interface BlockReader<State> {
  /** Whether this reader parses whole records or their long values, as far as it has read. */
  readonly parsesAll: boolean;
  /** Counts a block, and returns how many lines it has. */
  read(block: Block): number;
  finish(): State;
  /** Frees what the reader holds, when an error leaves it unfinished. */
  discard?(): void;
}

/** The plain, unoptimised reader, which calls `JSON.parse` on every line. */
export class LineParser<State> implements BlockReader<State> {
  readonly parsesAll = true;
  readonly state: State;
  readonly withRoles: RoleReader;
  readonly #file: string;
  readonly #collector: Collector<State, unknown>;

  constructor({ path, split }: CorpusFile, { config, collector, roles }: Counting<State>) {
    this.state = collector.start();
    this.withRoles = roleReader(config, split, roles);
    this.#file = path;
    this.#collector = collector;
  }

  read(block: Block, state: State = this.state): number {
    const lines = splitLines(Buffer.concat(block.parts), block.line);
    for (const { bytes, line } of lines) this.readLine(bytes, positionIn(block, this.#file, line), state);
    return lines.length;
  }

  readLine(bytes: Uint8Array, position: Position, state: State = this.state): void {
    const fields = parseLine(bytes, position);
    if (fields) this.#collector.add(state, this.withRoles(fields, position), position);
  }

  finish(): State {
    return this.state;
  }
}
