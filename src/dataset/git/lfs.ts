import { join } from 'node:path';
import { streamDigest } from '../text/digest.ts';
import type { Checkout } from './checkout.ts';
import type { Source } from './source.ts';
import { workTree } from './work-tree.ts';

const POINTER = /^version https:\/\/\S+\r?\n(?:.*\r?\n)*?oid sha256:([\da-f]{64})/;
/** Git LFS's specification requires a pointer to be smaller than this. */
export const MAX_POINTER_BYTES = 1024;

/** Returns the sha256 that a Git LFS pointer names, or undefined if these bytes are not a pointer. */
export function lfsPointer(start: Uint8Array): string | undefined {
  return start.length < MAX_POINTER_BYTES ? POINTER.exec(Buffer.from(start).toString())?.[1] : undefined;
}

/** Returns the sha256 that a file names, if the file is a Git LFS pointer whose content the source does not have. */
export async function lfsPointerAt(source: Source, path: string): Promise<string | undefined> {
  for await (const chunk of (await source.open(path)) ?? []) return lfsPointer(chunk);
  return undefined;
}

/** Where a repository's `lfs` folder keeps the content that has this sha256. */
export function lfsObjectPath(store: string, oid: string): string {
  return join(store, 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);
}

/** Opens the content behind an LFS pointer, from LFS's local store or the work tree. It never uses the network. */
export async function openLfsContent(
  { top, commonDir }: Checkout,
  path: string,
  oid: string,
): Promise<AsyncIterable<Uint8Array> | undefined> {
  const disk = workTree(top);
  const stored = await disk.open(lfsObjectPath(join(commonDir, 'lfs'), oid));
  if (stored) return stored;
  return (await streamDigest((await disk.open(path)) ?? [])) === oid ? disk.open(path) : undefined;
}
