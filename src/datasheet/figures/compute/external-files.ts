// An external dataset may still have something of its files in git: Git LFS pointers, or a small set in full.
// Whatever is there must be what the figures were computed from.

import { posix } from 'node:path';
import { corpusFiles, setFiles } from '../../../dataset/corpus/files.ts';
import { storageOf } from '../../../dataset/corpus/open.ts';
import { findCheckout } from '../../../dataset/git/checkout.ts';
import { recycled } from '../../../dataset/git/chunks.ts';
import { lfsPointer, lfsPointerAt, MAX_POINTER_BYTES } from '../../../dataset/git/lfs.ts';
import { gitIndex } from '../../../dataset/git/snapshot.ts';
import type { Source } from '../../../dataset/git/source.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { newDigest, streamDigest } from '../../../dataset/text/digest.ts';
import { distinct } from '../../../dataset/text/order.ts';

/** The hashes of the files that the figures were computed from, by path. */
export interface CountedFiles {
  /** Each file's sha256, with CRLF read as LF in text. */
  digests: Map<string, string>;
  /** The sha256 of the bytes as they are, where that differs. A Git LFS pointer names this one. */
  rawDigests?: Record<string, string>;
}

/** Reports each file or pointer in the dataset's source that is not the counted one, and each pointer that is gone. */
export async function changedFiles(
  { source, config }: Dataset,
  { digests, rawDigests = {} }: CountedFiles,
  remedy: string,
): Promise<Finding[]> {
  const matching = { mayMatchNothing: true };
  const files = [...(await corpusFiles(source, config, matching)), ...(await setFiles(source, config, matching))];
  const paths = distinct(files.map(({ path }) => path));
  const findings: Finding[] = [];
  const report = (file: string, problem: string): unknown =>
    findings.push(finding('drift', `${problem} ${remedy}`, { file }));

  const groupsOfPointers = new Set<string>();
  for (const path of paths) {
    const oid = await lfsPointerAt(source, path);
    if (oid) groupsOfPointers.add(shardGroup(path));
    const found = oid ?? (await digestOf(source, path));
    if (found === undefined || found === digests.get(path) || found === rawDigests[path]) continue;
    const what = oid ? 'The content that this Git LFS pointer names' : `This file, as it is in ${source.name},`;
    report(path, `${what} is not what the figures were computed from.`);
  }
  const present = new Set(paths);
  for (const path of digests.keys()) {
    if (!present.has(path) && groupsOfPointers.has(shardGroup(path)))
      report(path, `The figures count this file, and ${source.name} has Git LFS pointers beside it, but none for it.`);
  }
  return findings;
}

/** Gives a path's folder and extension. Files that share both are taken to be kept in the same way. */
function shardGroup(path: string): string {
  return `${posix.dirname(path)}/*${posix.extname(path)}`;
}

function isText(path: string): boolean {
  const { kind, compression } = storageOf(path);
  return !compression && kind !== 'parquet';
}

async function digestOf(source: Source, path: string): Promise<string | undefined> {
  const chunks = await source.open(path);
  if (!chunks) return undefined;
  const hash = newDigest(isText(path));
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

/**
 * Hashes the bytes of each text file that has CRLF line ends. A file that git holds in full is left out: git may
 * convert its line ends, and the lock would then differ between machines.
 */
export async function findRawDigests(
  { root, source, records = source }: Dataset,
  digests: Map<string, string>,
): Promise<Record<string, string>> {
  const withCr: string[] = [];
  for (const path of digests.keys()) if (isText(path) && (await hasCarriageReturn(records, path))) withCr.push(path);
  const checkout = withCr.length > 0 ? await findCheckout(root) : undefined;
  const index = checkout && (await gitIndex(checkout));
  const raw: [string, string][] = [];
  for (const path of withCr) {
    if (index && (await holdsInFull(index, path))) continue;
    const digest = await streamDigest((await records.open(path)) ?? []);
    if (digest !== digests.get(path)) raw.push([path, digest]);
  }
  return Object.fromEntries(raw);
}

async function hasCarriageReturn(source: Source, path: string): Promise<boolean> {
  for await (const chunk of recycled((await source.open(path)) as AsyncIterable<Uint8Array>)) {
    if (Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).includes(13)) return true;
  }
  return false;
}

async function holdsInFull(index: Source, path: string): Promise<boolean> {
  const blob = await index.blob?.(path);
  if (!blob) return false;
  return (await blob.size()) >= MAX_POINTER_BYTES || !lfsPointer((await index.read(path)) ?? new Uint8Array());
}
