import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { parseLine } from '../corpus/json.ts';
import { splitLines } from '../corpus/lines.ts';
import { type RoleReader, roleReader } from '../corpus/roles.ts';
import type { Collector } from '../model/collector.ts';

/** Tallies a JSON Lines file one block at a time. A block is a series of whole lines. */
export interface BlockReader<State> {
  /** Whether this reader parses every record in full. */
  readonly parsesAll: boolean;
  /** Tallies the block made of `parts`, whose first line has the number `line`. Returns how many lines it has. */
  read(parts: readonly Uint8Array[], line: number): number;
  finish(): State;
}

/** The plain, unoptimised reader, which calls `JSON.parse` on every line. */
export class Parser<State> implements BlockReader<State> {
  readonly parsesAll = true;
  readonly state: State;
  readonly withRoles: RoleReader;
  readonly #file: string;
  readonly #collector: Collector<State, unknown>;

  constructor({ path, split }: CorpusFile, config: Config, collector: Collector<State, unknown>) {
    this.state = collector.start();
    this.withRoles = roleReader(config, split);
    this.#file = path;
    this.#collector = collector;
  }

  read(parts: readonly Uint8Array[], firstLine: number, state: State = this.state): number {
    const lines = splitLines(Buffer.concat(parts), firstLine);
    for (const { bytes, line } of lines) {
      const position = { file: this.#file, line };
      const fields = parseLine(bytes, position);
      if (fields) this.#collector.add(state, this.withRoles(fields, position), position);
    }
    return lines.length;
  }

  finish(): State {
    return this.state;
  }
}
