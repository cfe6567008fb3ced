import type { Config } from '../config/config.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { countLines, wholeLines } from '../corpus/lines.ts';
import { noSuchCorpus } from '../corpus/no-such-corpus.ts';
import { readStored, storageOf } from '../corpus/open.ts';
import { type Digest, digestFor, readRecords } from '../corpus/read.ts';
import { peek } from '../corpus/window.ts';
import type { Collector } from '../model/collector.ts';
import { sha256, streamDigest } from '../model/digest.ts';
import { messageOf } from '../model/failure.ts';
import type { Entry, Role } from '../model/record.ts';
import { Scanner } from '../scan/scanner.ts';
import type { Cache } from '../source/cache.ts';
import { recycled } from '../source/chunks.ts';
import type { Source } from '../source/source.ts';
import type { Crew } from './crew.ts';
import type { Block } from './hand.ts';
import type { Delivery, FileTally } from './job.ts';

/** One collector, and the means to run it over a file. */
export interface Pass<State> {
  source: Source;
  config: Config;
  collector: Collector<State, unknown>;
  roles?: readonly Role[];
  without?: (entry: Entry) => boolean;
  /** Parse every record, as for formats other than JSON Lines. */
  isPlain?: boolean;
  crew?: Crew;
  /** With the key of the collector's job. */
  cached?: { cache: Cache; key: string };
  onBytes?(count: number): void;
}

/** The tally of a file's first bytes. */
interface Known<State> extends FileTally<State> {
  size: number;
  /** The number of the next line, if lines can be added after those bytes. */
  next?: number;
}

type Chunks = AsyncIterable<Uint8Array>;

/** A file is known by its first bytes, which an append leaves alone. A shorter one is quicker to read than to look up. */
const HEAD_BYTES = 1 << 16;
/** An entry is written again once this share of the file is beyond it. */
const WORTH_SAVING = 0.01;

/** The bytes that are tallied are the bytes that are hashed, so the cache cannot pair a tally with another content. */
export async function tallyFile<State>(pass: Pass<State>, file: CorpusFile): Promise<FileTally<State>> {
  const open = async (): Promise<Chunks> =>
    (await pass.source.open(file.path)) ?? Promise.reject(noSuchCorpus(pass.source, file.path));
  if (!pass.cached) return tallyAfresh(pass, file, await open());

  const { start, chunks } = await peek(await open(), ({ length }) => length >= HEAD_BYTES);
  if (start.length < HEAD_BYTES) return tallyAfresh(pass, file, chunks);
  const { cache } = pass.cached;
  const key = JSON.stringify([pass.cached.key, file, sha256(start.subarray(0, HEAD_BYTES))]);
  const known = await cache.get<Known<State>>(key);
  const resumed = known && (await resume(pass, file, chunks, known));
  const tally = resumed ?? (await tallyAfresh(pass, file, known ? await open() : chunks));
  if (resumed && tally.size < (1 + WORTH_SAVING) * known.size) return tally;
  // Parquet alone is read apart from its hashing, and could have been replaced in between.
  if (storageOf(file.path).kind !== 'parquet' || (await streamDigest(await open())) === tally.digest)
    await cache.set(key, tally);
  return tally;
}

/** The same, for a file whose fault another thread or machine will report. */
export function deliver(pass: Pass<unknown>, file: CorpusFile): Promise<Delivery> {
  return tallyFile(pass, file).then(
    (tally) => ({ file, tally }),
    (error) => ({ file, fault: messageOf(error) }),
  );
}

async function tallyAfresh<State>(pass: Pass<State>, file: CorpusFile, stored: Chunks): Promise<Known<State>> {
  const { source, collector, roles, without, isPlain } = pass;
  const meter = new Meter(file, pass);
  const opened = await readStored(source, file.path, stored, (chunk) => meter.add(chunk));
  if (opened.jsonLines && !isPlain && !roles && !without) {
    const { state, next } = await scan(pass, file, recycled(opened.jsonLines), 1);
    return meter.known(state, opened.compression ? undefined : next);
  }
  const state = collector.start();
  await readRecords(opened, file, pass, (entry, position) => {
    if (!without?.(entry)) collector.add(state, entry, position);
  });
  return meter.known(state);
}

/** Nothing unless the file still starts with the known bytes, and has only lines after them. */
async function resume<State>(
  pass: Pass<State>,
  file: CorpusFile,
  chunks: Chunks,
  known: Known<State>,
): Promise<Known<State> | undefined> {
  const meter = new Meter(file, pass);
  let isSame = false;
  async function* added(): Chunks {
    for await (const chunk of recycled(chunks)) {
      const rest = chunk.subarray(isSame ? 0 : known.size - meter.size);
      meter.add(chunk.subarray(0, chunk.length - rest.length));
      if (meter.size < known.size) continue;
      isSame = (isSame || meter.digest() === known.digest) && (rest.length === 0 || known.next !== undefined);
      if (!isSame) return;
      meter.add(rest);
      yield rest;
    }
  }
  const { state, next } = await scan(pass, file, added(), known.next ?? 1);
  return isSame ? meter.known(pass.collector.merge(known.state, state), known.next && next) : undefined;
}

/** This thread reads, hashes and numbers the lines. It scans a block itself only when no other thread is free. */
async function scan<State>(
  { config, collector, crew }: Pass<State>,
  file: CorpusFile,
  chunks: Chunks,
  firstLine: number,
): Promise<{ state: State; next: number }> {
  const scanner = new Scanner(file, config, collector);
  let [line, states] = [firstLine, [] as State[]];
  try {
    for await (const parts of wholeLines(chunks, () => ({ file: file.path, line }))) {
      line += crew?.offer({ file, line, parts }) ? countLines(parts) : scanner.read(parts, line);
      if (crew?.hasFailed()) break;
    }
  } finally {
    // A block that another thread failed on came before any that failed here, so its error replaces ours.
    const replay = (block: Block): unknown => new Scanner(file, config, collector).read(block.parts, block.line);
    states = ((await crew?.collect(replay)) ?? []) as State[];
  }
  return { state: states.reduce((a, b) => collector.merge(a, b), scanner.finish()), next: line };
}

/** Takes the size and the digest of the bytes as they go by. */
class Meter {
  size = 0;
  readonly #digest: Digest;
  readonly #onBytes?: (count: number) => void;
  #endsInLine = false;

  constructor({ path }: CorpusFile, { onBytes }: Pass<unknown>) {
    this.#digest = digestFor(path);
    this.#onBytes = onBytes;
  }

  add(chunk: Uint8Array): void {
    if (chunk.length === 0) return;
    this.#digest.update(chunk);
    this.size += chunk.length;
    this.#endsInLine = chunk.at(-1) === 10;
    this.#onBytes?.(chunk.length);
  }

  digest(): string {
    return this.#digest.copy().digest('hex');
  }

  known<State>(state: State, next?: number): Known<State> {
    return { state, digest: this.digest(), size: this.size, next: this.#endsInLine ? next : undefined };
  }
}
