import type { CorpusFile } from '../corpus/files.ts';
import { countLines, lineEnds } from '../corpus/lines.ts';
import { readStored, storageOf } from '../corpus/open.ts';
import type { Unparsed } from '../corpus/piece.ts';
import { readRecords } from '../corpus/read.ts';
import { releaseChunk } from '../git/chunks.ts';
import { sizeOnDisk } from '../git/work-tree.ts';
import { DatasheetError } from '../text/failure.ts';
import { FileHasher } from './file-hasher.ts';
import type { FileCount } from './job.ts';
import type { CountPass } from './pass.ts';
import { type Block, NotConvertible } from './scanner/block.ts';
import { LineParser } from './scanner/line-parser.ts';
import { readAsLines } from './scanner/read-lines.ts';
import { blockReader } from './scanner/scanner.ts';
import { untilSkipped } from './skip.ts';
import { MIN_BYTES_FOR_THREADS } from './worker-pool.ts';

/** The count of a file's first `size` bytes. If lines are appended to the file later, only those need counting. */
export interface CachedCount<State> extends FileCount<State> {
  size: number;
  /** The number that an appended line would have. Undefined if the count cannot be extended with more lines. */
  nextLine?: number;
}

type Chunks = AsyncIterable<Uint8Array>;

/** Counts and hashes one file in a single read. An instance serves one call, to `fromStart` or to `resume`. */
export class FileCounter<State> {
  readonly #pass: CountPass<State>;
  readonly #file: CorpusFile;
  readonly #size: number;
  readonly #hasHashThread: boolean;
  readonly #hasher: FileHasher;

  constructor(pass: CountPass<State>, file: CorpusFile) {
    this.#pass = pass;
    this.#file = file;
    this.#size = sizeOnDisk(pass.source, file.path);
    // Only uncompressed JSON gets a hashing thread. In other formats, decoding takes far longer than hashing.
    const { kind = 'jsonl', compression } = storageOf(file.path);
    this.#hasHashThread =
      kind.includes('json') && !compression && (pass.pool?.shouldUseHashThread(this.#size) ?? false);
    this.#hasher = new FileHasher(file.path, this.#hasHashThread, pass.onBytes);
  }

  /** Counts the whole file. `stored` is its bytes as they are stored, which may be compressed. */
  async fromStart(stored: Chunks): Promise<CachedCount<State>> {
    const { source, config, collector, roles, skip, isPlain, pool } = this.#pass;
    try {
      const opened = await readStored(
        source,
        this.#file.path,
        stored,
        config,
        roles ? undefined : (chunk) => this.#hasher.add(chunk),
      );
      const { unparsed, compression } = opened;
      if (unparsed && !isPlain) {
        pool?.expect(this.#size, unparsed.kind === 'parquet');
        const { state, nextLine } = await this.#scan(unparsed, 1).catch((cause) => {
          // An error in converted lines may be worded otherwise than the plain reader would, or be none to that reader.
          throw cause instanceof DatasheetError && unparsed.kind !== 'lines'
            ? new NotConvertible('', { cause })
            : cause;
        });
        return await this.#result(state, unparsed.kind === 'lines' && !compression ? nextLine : undefined);
      }
      const state = collector.start();
      await readRecords(opened, this.#file, this.#pass, (entry, position) => {
        if (!skip?.test(entry)) collector.add(state, entry, position);
      });
      return await this.#result(state);
    } finally {
      this.#hasher.close();
    }
  }

  /**
   * Extends a cached count with the lines appended since. Returns undefined if the file no longer starts with the
   * cached bytes, or if it has grown and the cached count cannot be extended.
   */
  async resume(chunks: Chunks, cached: CachedCount<State>): Promise<CachedCount<State> | undefined> {
    const hasher = this.#hasher;
    let canResume = false;
    // Hashes every chunk, but yields only the bytes after the cached ones, and only if the cached ones are unchanged.
    async function* appendedChunks(): Chunks {
      for await (const chunk of chunks) {
        const rest = chunk.subarray(canResume ? 0 : cached.size - hasher.size);
        await hasher.add(chunk.subarray(0, chunk.length - rest.length));
        if (hasher.size < cached.size) {
          releaseChunk(chunk);
          continue;
        }
        canResume ||= (await hasher.digest()) === cached.digest;
        if (rest.length > 0 && cached.nextLine === undefined) canResume = false;
        if (!canResume) return;
        await hasher.add(rest);
        yield rest;
      }
    }
    try {
      const { state, nextLine } = await this.#scan({ kind: 'lines', chunks: appendedChunks() }, cached.nextLine ?? 1);
      if (!canResume) return undefined;
      return await this.#result(this.#pass.collector.merge(cached.state, state), cached.nextLine && nextLine);
    } finally {
      hasher.close();
    }
  }

  /**
   * Counts the file as JSON Lines. This thread cuts the stream into blocks and numbers their lines. It offers each block to the
   * worker pool, and scans the block itself only if no worker takes it.
   */
  async #scan(unparsed: Unparsed, firstLine: number): Promise<{ state: State; nextLine: number }> {
    const { collector, skip, pool } = this.#pass;
    const file = this.#file;
    const reader = blockReader(file, { ...this.#pass, collector: skip ? untilSkipped(skip, collector) : collector });
    let line = firstLine;
    let workerStates: State[] = [];
    try {
      for await (const lines of readAsLines(unparsed, () => ({ file: file.path, line }))) {
        const block = { ...lines, file, line };
        if (pool && line === 1 && this.#size >= MIN_BYTES_FOR_THREADS) this.#tryFirstLine(block);
        const isHashBound = this.#hasHashThread && !reader.parsesAll;
        line += pool?.offer(block, isHashBound) ? (lines.count ?? countLines(lines.parts)) : reader.read(block);
        if (pool?.hasFailed()) break;
      }
    } catch (error) {
      reader.discard?.();
      throw error;
    } finally {
      // If a worker failed, its block came before any that failed on this thread, so its error replaces this thread's.
      const replay = (block: Block): unknown => new LineParser(file, this.#pass).read(block);
      workerStates = ((await pool?.collect(replay)) ?? []) as State[];
    }
    return { state: workerStates.reduce((a, b) => collector.merge(a, b), reader.finish()), nextLine: line };
  }

  /** Throws before any worker has started, if the first line makes the pass start again, as `withCompleteLinks` does. */
  #tryFirstLine(block: Block): void {
    const bytes = Buffer.concat(block.parts);
    new LineParser(this.#file, this.#pass).read({ ...block, parts: [bytes.subarray(0, lineEnds(bytes)[0])] });
  }

  async #result(state: State, nextLine?: number): Promise<CachedCount<State>> {
    const { size, endsWithNewline } = this.#hasher;
    return { state, digest: await this.#hasher.digest(), size, nextLine: endsWithNewline ? nextLine : undefined };
  }
}
