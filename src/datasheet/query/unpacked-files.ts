import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sameFileOnDisk } from '../../dataset/git/blobs.ts';
import { fileChunks } from '../../dataset/git/chunks.ts';
import { saveGitOutput } from '../../dataset/git/git.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import { deleteAtExit } from '../../dataset/storage/cache/delete-at-exit.ts';

/** A smaller file is read from git each time. */
const MIN_BYTES = 4 << 20;

type Open = () => AsyncIterable<Uint8Array>;

/** Keeps a commit's large files in a temporary folder, for a command that reads them twice. git is slow to unpack them. */
export class UnpackedFiles {
  #folder?: string;
  #cancelDeletion?: () => void;

  /** Returns a source that reads each large file from the disk. It unpacks a file when that is first read. */
  of(commit: CommitSource): CommitSource {
    const copies = new Map<string, Promise<Open | undefined>>();
    const unpack = (path: string): Promise<Open | undefined> => this.#unpack(commit, path);
    return {
      ...commit,
      async open(path) {
        const fromGit = await commit.open(path);
        async function* chunks(): AsyncIterable<Uint8Array> {
          if (!copies.has(path)) copies.set(path, unpack(path));
          yield* (await copies.get(path))?.() ?? fromGit ?? [];
        }
        return fromGit && chunks();
      },
    };
  }

  delete(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
    this.#cancelDeletion?.();
  }

  /** Returns undefined if the file is small, or cannot be saved. Reading it from git then gives any error. */
  async #unpack({ blob: blobAt, checkout }: CommitSource, path: string): Promise<Open | undefined> {
    const blob = await blobAt?.(path);
    if (!blob || (await blob.size()) < MIN_BYTES) return undefined;
    const inWorkTree = await sameFileOnDisk(join(checkout.top, checkout.prefix, path), blob);
    if (inWorkTree) return inWorkTree;
    this.#folder ??= mkdtempSync(join(tmpdir(), 'corpus-datasheet-'));
    this.#cancelDeletion ??= deleteAtExit(this.#folder);
    const copy = join(this.#folder, blob.id);
    return (await saveGitOutput(['cat-file', 'blob', blob.id], checkout.top, copy))
      ? () => fileChunks(copy)
      : undefined;
  }
}
