import type { CorpusFile } from '../corpus/files.ts';
import { noSuchCorpus } from '../corpus/no-such-corpus.ts';
import { storageOf } from '../corpus/open.ts';
import { peek } from '../corpus/read-ahead.ts';
import type { ValueCache } from '../storage/cache/value-cache.ts';
import { sha256, streamDigest } from '../text/digest.ts';
import { messageOf } from '../text/failure.ts';
import { type CachedCount, FileCounter } from './file-counter.ts';
import type { FileCount, FileResult } from './job.ts';
import type { CountPass } from './pass.ts';
import { NotConvertible } from './scanner/block.ts';

/**
 * The cache finds a file by the hash of this many leading bytes, which an append does not change. A shorter file is not
 * cached, because reading it is quicker than looking it up.
 */
const HEAD_BYTES = 1 << 16;
/**
 * A cache entry is rewritten once the file has grown by more than this fraction. For a git blob any growth is enough,
 * because a blob's id only finds a count of the whole blob.
 */
const GROWTH_BEFORE_REWRITE = 0.01;

/**
 * Points from a git blob's id to the cache entry that holds its count. Another version of the file may since have
 * overwritten that entry, so the digest and the size must still match.
 */
interface BlobCacheRef {
  key: string;
  digest: string;
  size: number;
}

/**
 * Counts one file, using the cache if the pass has one. The same bytes are both counted and hashed, so the cache
 * cannot pair a count with the digest of other content.
 */
export async function countFile<State>(pass: CountPass<State>, file: CorpusFile): Promise<FileCount<State>> {
  const open = async (): Promise<AsyncIterable<Uint8Array>> =>
    (await pass.source.open(file.path)) ?? Promise.reject(noSuchCorpus(pass.source, file.path));
  const fromStart = (stored: AsyncIterable<Uint8Array>): Promise<CachedCount<State>> =>
    new FileCounter(pass, file).fromStart(stored).catch(async (error) => {
      if (!(error instanceof NotConvertible)) throw error;
      return new FileCounter({ ...pass, isPlain: true }, file).fromStart(await open());
    });
  if (!pass.cached) return fromStart(await open());

  const { cache, key: jobKey } = pass.cached;
  const blob = await pass.source.blob?.(file.path);
  const blobKey = blob && JSON.stringify([jobKey, file, 'blob', blob.id]);
  const blobCount = blobKey && (await cachedCountOfBlob<State>(cache, blobKey));
  if (blobCount) return blobCount;

  const { start, chunks } = await peek(await open(), ({ length }) => length >= HEAD_BYTES);
  if (start.length < HEAD_BYTES) return fromStart(chunks);
  const key = JSON.stringify([jobKey, file, sha256(start.subarray(0, HEAD_BYTES))]);
  const previous = await cache.get<CachedCount<State>>(key);
  const resumed = previous && (await new FileCounter(pass, file).resume(chunks, previous));
  const count = resumed ?? (await fromStart(previous ? await open() : chunks));
  const { digest, size } = count;
  if (blobKey) await cache.set(blobKey, { key, digest, size } satisfies BlobCacheRef);
  const allowedGrowth = blob ? 0 : GROWTH_BEFORE_REWRITE;
  if (resumed && size <= (1 + allowedGrowth) * previous.size) return count;
  // Parquet is the only format that is hashed and parsed in separate reads. Hash it again before caching, in case the
  // file was replaced in between.
  if (storageOf(file.path).kind !== 'parquet' || (await streamDigest(await open())) === digest)
    await cache.set(key, count);
  return count;
}

async function cachedCountOfBlob<State>(cache: ValueCache, blobKey: string): Promise<CachedCount<State> | undefined> {
  const ref = await cache.get<BlobCacheRef>(blobKey);
  const previous = ref && (await cache.get<CachedCount<State>>(ref.key));
  return previous?.digest === ref?.digest && previous?.size === ref?.size ? previous : undefined;
}

/** Like `countFile`, but returns an error's message instead of throwing, so that it can be sent to the main thread. */
export function tryCountFile(pass: CountPass<unknown>, file: CorpusFile): Promise<FileResult> {
  return countFile(pass, file).then(
    (count) => ({ file, count }),
    (error) => ({ file, errorMessage: messageOf(error) }),
  );
}
