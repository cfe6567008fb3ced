import { decode, decodeLeniently, withLf } from '../text/decode.ts';

export interface BlobRef {
  id: string;
  size(): Promise<number>;
}

/**
 * Where inputs and old outputs are read from: the work tree, git's index or a commit.
 * Paths are relative to the dataset's folder, with forward slashes.
 */
export interface Source {
  /** What messages call this source, such as "this folder" or "git's index". */
  readonly name: string;
  /** Reads a small file whole. Returns undefined if there is no such file. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** Streams a file of any size. Returns undefined if there is no such file. */
  open(path: string): Promise<AsyncIterable<Uint8Array> | undefined>;
  /** Gives a file's absolute path, for a format that needs random access. Only a source on the disk has this method. */
  pathOnDisk?(path: string): string;
  /** Gives a file's git blob. Only a source in git has this method. */
  blob?(path: string): Promise<BlobRef | undefined>;
  /** Lists every file below a folder, sorted by path. Symbolic links are listed and not followed. */
  list(folder: string): Promise<ListedFile[]>;
}

export interface ListedFile {
  path: string;
  isLink: boolean;
}

/** Reads a file that the user wrote, as UTF-8 with LF line ends. Returns undefined if there is no such file. */
export async function readText(source: Source, file: string): Promise<string | undefined> {
  const bytes = await source.read(file);
  return bytes && withLf(decode(bytes, { file }));
}

/** Reads a file as text even if it is not valid UTF-8. A missing file reads as empty. */
export async function readLeniently(source: Source, file: string): Promise<string> {
  return decodeLeniently((await source.read(file)) ?? new Uint8Array());
}
