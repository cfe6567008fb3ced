import type { ValueCache } from '../cache/value-cache.ts';
import type { CorpusFile } from '../corpus/files.ts';
import { noSuchCorpus } from '../corpus/no-such-corpus.ts';
import { storageOf } from '../corpus/open.ts';
import { peek } from '../corpus/window.ts';
import { sha256, streamDigest } from '../model/digest.ts';
import { messageOf } from '../model/failure.ts';
import { type CachedTally, FileTallier } from './file-tallier.ts';
import type { FileResult, FileTally } from './job.ts';
import type { TallyPass } from './pass.ts';

/** A file is known by its first bytes, which an append leaves alone. A shorter one is quicker to read than to look up. */
const HEAD_BYTES = 1 << 16;
/** An entry is written again once this share of the file is beyond it; for a blob, which is found only whole, at once. */
const WORTH_SAVING = 0.01;

/** Where the tally of one of git's blobs is. A later content may have taken that entry, so its digest must still fit. */
interface BlobCacheRef {
  key: string;
  digest: string;
  size: number;
}

/** The bytes that are tallied are the bytes that are hashed, so the cache cannot pair a tally with another content. */
export async function tallyFile<State>(pass: TallyPass<State>, file: CorpusFile): Promise<FileTally<State>> {
  const open = async (): Promise<AsyncIterable<Uint8Array>> =>
    (await pass.source.open(file.path)) ?? Promise.reject(noSuchCorpus(pass.source, file.path));
  const afresh = (stored: AsyncIterable<Uint8Array>): Promise<CachedTally<State>> =>
    new FileTallier(pass, file).afresh(stored);
  if (!pass.cached) return afresh(await open());

  const { cache, key: job } = pass.cached;
  const blob = await pass.source.blob?.(file.path);
  const blobKey = blob && JSON.stringify([job, file, 'blob', blob.id]);
  const unread = blobKey && (await follow<State>(cache, blobKey));
  if (unread) return unread;

  const { start, chunks } = await peek(await open(), ({ length }) => length >= HEAD_BYTES);
  if (start.length < HEAD_BYTES) return afresh(chunks);
  const key = JSON.stringify([job, file, sha256(start.subarray(0, HEAD_BYTES))]);
  const known = await cache.get<CachedTally<State>>(key);
  const resumed = known && (await new FileTallier(pass, file).resume(chunks, known));
  const tally = resumed ?? (await afresh(known ? await open() : chunks));
  const { digest, size } = tally;
  if (blobKey) await cache.set(blobKey, { key, digest, size } satisfies BlobCacheRef);
  if (resumed && size <= (blob ? 1 : 1 + WORTH_SAVING) * known.size) return tally;
  // Parquet alone is read apart from its hashing, and could have been replaced in between.
  if (storageOf(file.path).kind !== 'parquet' || (await streamDigest(await open())) === digest)
    await cache.set(key, tally);
  return tally;
}

async function follow<State>(cache: ValueCache, blobKey: string): Promise<CachedTally<State> | undefined> {
  const signpost = await cache.get<BlobCacheRef>(blobKey);
  const known = signpost && (await cache.get<CachedTally<State>>(signpost.key));
  return known?.digest === signpost?.digest && known?.size === signpost?.size ? known : undefined;
}

/** The same, for a file whose fault another thread or machine will report. */
export function tryTallyFile(pass: TallyPass<unknown>, file: CorpusFile): Promise<FileResult> {
  return tallyFile(pass, file).then(
    (tally) => ({ file, tally }),
    (error) => ({ file, fault: messageOf(error) }),
  );
}
