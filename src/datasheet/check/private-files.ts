// Finds the private files that git would publish. A cached staged check runs this too, so keep its imports few.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { posix, relative, resolve } from 'node:path';
import { readLines } from '../../dataset/corpus/lines.ts';
import type { Checkout } from '../../dataset/git/checkout.ts';
import { git, streamGit } from '../../dataset/git/git.ts';
import type { Source } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { shellWord } from '../../dataset/text/phrases.ts';

/** What must stay out of git, by paths from the dataset's folder. Each path maps to what messages call it. */
export interface PrivatePaths {
  folders: Map<string, string>;
  files: Map<string, string>;
  /** The files of the corpus and the sets. Their records are compared with the held-out file elsewhere. */
  tables: string[];
}

/** A file or folder in git's index that must not be there. */
interface Leak {
  file: string;
  message: string;
}

/** Lists each private file or folder that is in git's index, and each copy of a private file. */
export async function findLeaks(checkout: Checkout, index: Source, paths: PrivatePaths): Promise<Leak[]> {
  const { top, prefix } = checkout;
  const root = realpathSync.native(resolve(top, prefix));
  const problems = new Map<string, string>();
  for (const [folder, content] of paths.folders) {
    if ((await index.list(folder)).some(({ path }) => path !== `${folder}/.gitignore`))
      problems.set(folder, `This folder holds ${content}`);
  }

  const tracked = paths.files.size > 0 ? await trackedBlobs(index, prefix) : new Map<string, string>();
  const privateLines = new Map<string, string>();
  const report = (file: string, problem: string): void => {
    if (![...problems.keys()].some((known) => isWithin(file, known))) problems.set(file, problem);
  };
  for (const [typed, label] of paths.files) {
    const given = resolve(root, typed);
    const real = existsSync(given) ? realpathSync.native(given) : given;
    const file = relative(root, real).replaceAll('\\', '/');
    if (tracked.has(file)) report(file, `This is ${label}`);
    const stats = statSync(real, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0) continue;
    const id = String(await git(['hash-object', '--no-filters', '--', real], { cwd: top })).trim();
    for (const [path, blob] of tracked) if (blob === id) report(path, `This is a copy of ${label}`);
    for await (const line of eachLine((await workTree(root).open(real)) ?? [], typed))
      if (/^\{.+\}$/.test(line)) privateLines.set(line, label);
  }
  if (privateLines.size > 0) {
    for await (const { file, line } of addedLines(checkout, paths.tables))
      if (privateLines.has(line)) report(file, `This file has a line of ${privateLines.get(line)}`);
  }

  return Array.from(problems, ([file, problem]) => ({
    file,
    message: `${problem}, and git would publish it. Run \`git rm -r --cached ${shellWord(`:/${posix.join(prefix, file)}`)}\`, and have git ignore it. Any commit that has it already must stay private.`,
  }));
}

/** Maps every file of the repository's index, by its path from the dataset's folder, to its blob. A link holds no content. */
async function trackedBlobs(index: Source, prefix: string): Promise<Map<string, string | undefined>> {
  const blobs = new Map<string, string | undefined>();
  for (const { path, isLink } of await index.list(posix.relative(`/${prefix}`, '/')))
    if (!isLink) blobs.set(path, (await index.blob?.(path))?.id);
  return blobs;
}

/** Yields each line that the staged changes add to a text file, anywhere in the repository but in `skipped`. */
async function* addedLines(
  { top, prefix }: Checkout,
  skipped: string[],
): AsyncIterable<{ file: string; line: string }> {
  const options = ['--no-color', '--no-ext-diff', '--no-textconv', '--no-renames', '--no-prefix', '--unified=0'];
  const inRepository = skipped.map((path) => posix.join(prefix, path)).filter((path) => !/^(\.\.\/|\/)/.test(path));
  const pathspecs = ['.', ...inRepository.map((path) => `:(exclude,literal)${path}`)];
  const diff = ['diff', '--cached', ...options, '--output-indicator-new=>', '--', ...pathspecs];
  const output = streamGit(['--no-literal-pathspecs', '-c', 'core.quotePath=false', ...diff], top);
  let file = '';
  for await (const line of eachLine(output, '')) {
    if (line.startsWith('+++ ')) file = posix.relative(`/${prefix}`, `/${line.slice(4)}`);
    else if (line.startsWith('>')) yield { file, line: line.slice(1).trim() };
  }
}

/** Yields each line without the spaces round it, or the comma that follows an item of a JSON array. */
async function* eachLine(chunks: Parameters<typeof readLines>[0], file: string): AsyncIterable<string> {
  for await (const lines of readLines(chunks, file))
    for (const { bytes } of lines) yield decodeLeniently(bytes).trim().replace(/,$/, '');
}
