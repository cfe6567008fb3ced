import type { CorpusFile } from '../corpus/files.ts';
import { countLines, wholeLines } from '../corpus/lines.ts';
import { readStored, storageOf } from '../corpus/open.ts';
import { readRecords } from '../corpus/read.ts';
import { Parser } from '../scan/parser.ts';
import { blockReader } from '../scan/scanner.ts';
import { recycled } from '../source/chunks.ts';
import { sizeOnDisk } from '../source/work-tree.ts';
import { FileHasher } from './file-hasher.ts';
import type { FileTally } from './job.ts';
import type { TallyPass } from './pass.ts';
import type { Block } from './pool-worker.ts';

/** The tally of a file's first bytes. */
export interface CachedTally<State> extends FileTally<State> {
  size: number;
  /** The number of the next line, if lines can be added after those bytes. */
  next?: number;
}

type Chunks = AsyncIterable<Uint8Array>;

/** One trip through a file's bytes. Call one of its methods, once. */
export class FileTallier<State> {
  readonly #pass: TallyPass<State>;
  readonly #file: CorpusFile;
  readonly #size: number;
  readonly #hasHasher: boolean;
  readonly #meter: FileHasher;

  constructor(pass: TallyPass<State>, file: CorpusFile) {
    this.#pass = pass;
    this.#file = file;
    this.#size = sizeOnDisk(pass.source, file.path);
    // Beside unpacking or parsing all of a file, hashing it is nothing.
    const { kind = 'jsonl', compression } = storageOf(file.path);
    this.#hasHasher = kind.includes('json') && !compression && (pass.pool?.sparesHasher(this.#size) ?? false);
    this.#meter = new FileHasher(file.path, this.#hasHasher, pass.onBytes);
  }

  async afresh(stored: Chunks): Promise<CachedTally<State>> {
    const { source, config, collector, roles, skip, isPlain, pool } = this.#pass;
    try {
      const opened = await readStored(source, this.#file.path, stored, config, (chunk) => this.#meter.add(chunk));
      if (opened.jsonLines && !isPlain && !roles && !skip) {
        pool?.expect(this.#size);
        const { state, next } = await this.#scan(recycled(opened.jsonLines), 1);
        return await this.#known(state, opened.compression ? undefined : next);
      }
      const state = collector.start();
      await readRecords(opened, this.#file, this.#pass, (entry, position) => {
        if (!skip?.(entry)) collector.add(state, entry, position);
      });
      return await this.#known(state);
    } finally {
      this.#meter.close();
    }
  }

  /** Nothing unless the file still starts with the known bytes, and has only lines after them. */
  async resume(chunks: Chunks, known: CachedTally<State>): Promise<CachedTally<State> | undefined> {
    const meter = this.#meter;
    let isSame = false;
    async function* added(): Chunks {
      for await (const chunk of recycled(chunks)) {
        const rest = chunk.subarray(isSame ? 0 : known.size - meter.size);
        await meter.add(chunk.subarray(0, chunk.length - rest.length));
        if (meter.size < known.size) continue;
        isSame = (isSame || (await meter.digest()) === known.digest) && (rest.length === 0 || known.next !== undefined);
        if (!isSame) return;
        await meter.add(rest);
        yield rest;
      }
    }
    try {
      const { state, next } = await this.#scan(added(), known.next ?? 1);
      if (!isSame) return undefined;
      return await this.#known(this.#pass.collector.merge(known.state, state), known.next && next);
    } finally {
      meter.close();
    }
  }

  /** This thread reads the lines and numbers them. It scans a block itself only when no other thread is free. */
  async #scan(chunks: Chunks, firstLine: number): Promise<{ state: State; next: number }> {
    const [{ config, collector, pool }, file] = [this.#pass, this.#file];
    const scanner = blockReader(file, config, collector);
    const isSkimmed = this.#hasHasher && !scanner.parsesAll;
    let [line, states] = [firstLine, [] as State[]];
    try {
      for await (const parts of wholeLines(chunks, () => ({ file: file.path, line }))) {
        line += pool?.offer({ file, line, parts }, isSkimmed) ? countLines(parts) : scanner.read(parts, line);
        if (pool?.hasFailed()) break;
      }
    } finally {
      // A block that another thread failed on came before any that failed here, so its error replaces ours.
      const replay = (block: Block): unknown => new Parser(file, config, collector).read(block.parts, block.line);
      states = ((await pool?.collect(replay)) ?? []) as State[];
    }
    return { state: states.reduce((a, b) => collector.merge(a, b), scanner.finish()), next: line };
  }

  async #known(state: State, next?: number): Promise<CachedTally<State>> {
    const { size, endsInLine } = this.#meter;
    return { state, digest: await this.#meter.digest(), size, next: endsInLine ? next : undefined };
  }
}
