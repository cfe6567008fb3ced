import { decode, decodeLeniently, withLf } from '../model/text.ts';
import type { BlobId } from './blobs.ts';

/**
 * Where inputs and old outputs are read from: the work tree, git's index or a commit.
 * Paths are relative to the dataset's folder, with forward slashes.
 */
export interface Source {
  /** For messages: "this folder", "git's index". */
  readonly name: string;
  /** A small file, or nothing if there is no such file. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** A file of any size, or nothing if there is no such file. */
  open(path: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  /** Only a source whose files are on the disk has this, for a format that needs random access. */
  pathOnDisk?(path: string): string;
  /** Only a source whose files are in git has this. */
  blob?(path: string): Promise<BlobId | undefined>;
  /** Every file below a folder, in order. Links are listed and not followed. */
  list(folder: string): Promise<Listed[]>;
}

export interface Listed {
  path: string;
  isLink: boolean;
}

/** A file that the user wrote, with LF line ends. */
export async function readText(source: Source, file: string): Promise<string | undefined> {
  const bytes = await source.read(file);
  return bytes && withLf(decode(bytes, { file }));
}

/** A file to search, whatever its bytes. One that is not there is empty. */
export async function readLeniently(source: Source, file: string): Promise<string> {
  return decodeLeniently((await source.read(file)) ?? new Uint8Array());
}
