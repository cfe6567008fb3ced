import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../../dataset/config/config.ts';
import { PRIVATE_FOLDERS } from '../../dataset/config/stored-files.ts';
import { decompressed } from '../../dataset/corpus/compression.ts';
import { wholeLines } from '../../dataset/corpus/lines.ts';
import { storageOf } from '../../dataset/corpus/open.ts';
import { recycled } from '../../dataset/git/chunks.ts';
import { git } from '../../dataset/git/git.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { distinct } from '../../dataset/text/order.ts';
import { listed } from '../../dataset/text/phrases.ts';
import { type Position, showPlace } from '../../dataset/text/position.ts';
import { ignoreContentError } from '../history/history.ts';

/** Gives the place in a text where something is mentioned, or -1. */
type Search = (text: string) => number;

/** How much of the text before each block is searched again, since a mention may span lines. */
const OVERLAP = 200;

/** Finds the first mention in each file that could be committed. */
export async function findMentions(root: string, search: Search | RegExp): Promise<Position[]> {
  return firstMatches(
    root,
    await publishedFiles(root),
    search instanceof RegExp ? (text) => text.search(search) : search,
  );
}

/** Lists the files that could be committed and have a mention in their path. */
export async function findNamedPaths(root: string, search: Search): Promise<string[]> {
  // git still lists a file that has been deleted.
  const isThere = (file: string): boolean => lstatSync(resolve(root, file), { throwIfNoEntry: false }) !== undefined;
  return (await publishedFiles(root)).filter((file) => search(file.normalize()) !== -1 && isThere(file));
}

/** Returns a note for the user if the held-out file or one of the miner's private files has a mention. */
export async function notePrivateMentions(root: string, config: Config, search: Search): Promise<string | undefined> {
  const minersFiles = (await workTree(root).list(PRIVATE_FOLDERS.mining)).map(({ path }) => path);
  const { heldOut } = config.promises;
  const found = await firstMatches(root, heldOut ? [heldOut, ...minersFiles] : minersFiles, search);
  if (found.length === 0) return undefined;
  return `Private files still have the name: ${listed(found.map(showPlace), { limit: 5 })}. Delete what they hold of it, if you must keep no copy.`;
}

async function firstMatches(root: string, files: string[], search: Search): Promise<Position[]> {
  const found: Position[] = [];
  for (const file of files) {
    const chunks = await workTree(root).open(file);
    if (!chunks) continue;
    const { compression } = storageOf(file);
    // A file that cannot be decompressed has no text to search.
    const line = await firstLine(compression ? decompressed(chunks, compression, file) : chunks, search).catch(
      ignoreContentError,
    );
    if (line !== undefined) found.push({ file, line });
  }
  return found;
}

async function firstLine(chunks: AsyncIterable<Uint8Array>, search: Search): Promise<number | undefined> {
  const countLines = (text: string): number => text.split('\n').length - 1;
  let [earlier, line] = ['', 1];
  for await (const parts of wholeLines(recycled(chunks), () => ({ file: '', line }))) {
    const text = earlier + decodeLeniently(Buffer.concat(parts)).normalize();
    const at = search(text);
    if (at !== -1) return line + countLines(text.slice(0, at));
    const cut = text.lastIndexOf('\n', text.length - OVERLAP) + 1;
    [earlier, line] = [text.slice(cut), line + countLines(text.slice(0, cut))];
  }
  return undefined;
}

/**
 * Lists the repository's tracked files, and those in the dataset's folder that git does not ignore. Without git, lists
 * all but the tool's private folders and `node_modules/`.
 */
async function publishedFiles(root: string): Promise<string[]> {
  const list = (...args: string[]): Promise<string | undefined> =>
    git(['ls-files', '-z', ...args], { cwd: root, env: { GIT_LITERAL_PATHSPECS: undefined } }).then(
      String,
      () => undefined,
    );
  const [tracked, untracked] = await Promise.all([list('--', ':/'), list('--others', '--exclude-standard')]);
  if (tracked !== undefined) return distinct(`${tracked}${untracked ?? ''}`.split('\0').filter(Boolean));
  const all = await workTree(root).list('.');
  const skipped: string[] = [...Object.values(PRIVATE_FOLDERS), 'node_modules'];
  return all.map(({ path }) => path).filter((path) => !path.split('/').some((part) => skipped.includes(part)));
}
