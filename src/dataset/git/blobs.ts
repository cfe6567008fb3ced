import { createHash, type Hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { DatasheetError } from '../text/failure.ts';
import { fileChunks, recycled } from './chunks.ts';
import { configArgs, tryGit } from './git.ts';
import type { BlobRef } from './source.ts';

/** A smaller file is hashed in less time than git takes to start. */
const MIN_BYTES_TO_ASK_GIT = 16 << 20;
/** These override the settings with which git would look at less of a file's status. */
const FULL_STATUS = configArgs({ 'core.trustctime': true, 'core.checkStat': 'default', 'core.fsmonitor': '' });

/**
 * Whether git's index shows that a large file holds this blob, by the test that `git commit` uses: its size, inode and
 * times are as they were when git last hashed it. False means only that the file must be read.
 */
export async function isUntouchedSinceAdded(file: string, id: string): Promise<boolean> {
  if ((sizeAndChangeTime(file)?.size ?? 0) < MIN_BYTES_TO_ASK_GIT) return false;
  const ask = async (...args: string[]): Promise<string | undefined> => {
    const { ok, stdout } = await tryGit([...FULL_STATUS, ...args, '--', basename(file)], { cwd: dirname(file) });
    return ok ? stdout.toString() : undefined;
  };
  const [entry, changes] = await Promise.all([ask('ls-files', '--stage', '-v'), ask('diff-files', '--name-only')]);
  // Another tag than H marks a file at which git does not look, as after `update-index --assume-unchanged`.
  return /^H 100\d+ (\w+) 0\t/.exec(entry ?? '')?.[1] === id && changes === '';
}

/**
 * Whether a stream holds exactly a git blob's content, or that content and then more lines. Hashing the stream is much
 * quicker than having git unpack the blob.
 */
export function startsWithBlob(chunks: AsyncIterable<Uint8Array>, id: string, size: number): Promise<boolean> {
  return startsWithHashedLines(
    chunks,
    { size, digest: id },
    createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${size}\0`),
  );
}

/** Whether the first `size` bytes of a stream give `hash` this digest, and end either the stream or a line. */
export async function startsWithHashedLines(
  chunks: AsyncIterable<Uint8Array>,
  { size, digest }: { size: number; digest: string },
  hash: Hash,
): Promise<boolean> {
  let remaining = size;
  let endsWithNewline = false;
  for await (const chunk of recycled(chunks)) {
    const part = chunk.subarray(0, remaining);
    hash.update(part);
    if (part.length > 0) endsWithNewline = part.at(-1) === 10;
    remaining -= chunk.length;
    if (remaining < 0) break;
  }
  return (remaining === 0 || endsWithNewline) && hash.digest('hex') === digest;
}

/**
 * If a file on the disk has the same content as a git blob, returns a function that streams it. Otherwise returns
 * undefined.
 */
export async function sameFileOnDisk(
  file: string,
  blob: BlobRef,
): Promise<(() => AsyncIterable<Uint8Array>) | undefined> {
  const before = sizeAndChangeTime(file);
  if (!before || before.size !== (await blob.size())) return undefined;
  if (!(await startsWithBlob(fileChunks(file), blob.id, before.size))) return undefined;
  return async function* () {
    yield* fileChunks(file);
    if (sizeAndChangeTime(file)?.changed !== before.changed)
      throw new DatasheetError('system', `${file} changed while it was being read. Run the check again.`);
  };
}

/** Returns a file's size and change time (ctime). Unlike the modification time, no program can set the ctime back. */
function sizeAndChangeTime(file: string): { size: number; changed: bigint } | undefined {
  try {
    const stats = statSync(file, { bigint: true });
    return stats.isFile() ? { size: Number(stats.size), changed: stats.ctimeNs } : undefined;
  } catch {
    return undefined;
  }
}
