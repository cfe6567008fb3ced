import { readLines } from '../corpus/lines.ts';
import { distinct } from '../model/order.ts';
import type { Position } from '../model/position.ts';
import { decodeLeniently } from '../model/text.ts';
import { tryGit } from '../source/git.ts';
import { workTree } from '../source/work-tree.ts';
import { WITHHELD_FOLDER } from '../stored/withheld.ts';
import { EDIT_FOLDER } from '../writer/unfinished.ts';

/** Finds the first line that matches a pattern in each of the dataset's files that could be committed. */
export async function findMentions(root: string, pattern: RegExp): Promise<Position[]> {
  const source = workTree(root);
  const found: Position[] = [];
  for (const file of await publishedFiles(root)) {
    search: for await (const lines of readLines((await source.open(file)) ?? [], file)) {
      for (const { bytes, line } of lines) {
        if (decodeLeniently(bytes).search(pattern) === -1) continue;
        found.push({ file, line });
        break search;
      }
    }
  }
  return found;
}

/** Lists the files that git tracks or does not ignore. Without git, lists all but the tool's private folders and `node_modules/`. */
async function publishedFiles(root: string): Promise<string[]> {
  const listing = await tryGit(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: root,
  }).catch(() => undefined);
  if (listing?.ok) return distinct(listing.stdout.toString().split('\0').filter(Boolean));
  const all = await workTree(root).list('.');
  return all
    .map(({ path }) => path)
    .filter((path) => !path.split('/').some((part) => [WITHHELD_FOLDER, EDIT_FOLDER, 'node_modules'].includes(part)));
}
