import type { CorpusFile } from '../corpus/files.ts';
import { noSuchCorpus } from '../corpus/no-such-corpus.ts';
import { storageOf } from '../corpus/open.ts';
import { peek } from '../corpus/window.ts';
import { sha256, streamDigest } from '../model/digest.ts';
import { messageOf } from '../model/failure.ts';
import type { Delivery, FileTally } from './job.ts';
import type { Pass } from './pass.ts';
import { FileReading, type Known } from './reading.ts';

/** A file is known by its first bytes, which an append leaves alone. A shorter one is quicker to read than to look up. */
const HEAD_BYTES = 1 << 16;
/** An entry is written again once this share of the file is beyond it. */
const WORTH_SAVING = 0.01;

/** The bytes that are tallied are the bytes that are hashed, so the cache cannot pair a tally with another content. */
export async function tallyFile<State>(pass: Pass<State>, file: CorpusFile): Promise<FileTally<State>> {
  const open = async (): Promise<AsyncIterable<Uint8Array>> =>
    (await pass.source.open(file.path)) ?? Promise.reject(noSuchCorpus(pass.source, file.path));
  const afresh = (stored: AsyncIterable<Uint8Array>): Promise<Known<State>> =>
    new FileReading(pass, file).afresh(stored);
  if (!pass.cached) return afresh(await open());

  const { start, chunks } = await peek(await open(), ({ length }) => length >= HEAD_BYTES);
  if (start.length < HEAD_BYTES) return afresh(chunks);
  const { cache } = pass.cached;
  const key = JSON.stringify([pass.cached.key, file, sha256(start.subarray(0, HEAD_BYTES))]);
  const known = await cache.get<Known<State>>(key);
  const resumed = known && (await new FileReading(pass, file).resume(chunks, known));
  const tally = resumed ?? (await afresh(known ? await open() : chunks));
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
