import type { Config } from '../config/config.ts';
import { readLines } from '../corpus/lines.ts';
import { distinct } from '../model/order.ts';
import { listed } from '../model/phrases.ts';
import { type Position, showPlace } from '../model/position.ts';
import { decodeLeniently } from '../model/text.ts';
import { tryGit } from '../source/git.ts';
import { workTree } from '../source/work-tree.ts';
import { MINING_FOLDER } from '../stored/mining.ts';
import { WITHHELD_FOLDER } from '../stored/withheld.ts';
import { EDIT_FOLDER } from '../writer/unfinished.ts';

/** Finds the first line that matches a pattern in each of the dataset's files that could be committed. */
export async function findMentions(root: string, pattern: RegExp): Promise<Position[]> {
  return firstMatches(root, await publishedFiles(root), pattern);
}

/** Returns a note for the user if the held-out file or one of the miner's private files matches a pattern. */
export async function notePrivateMentions(root: string, config: Config, pattern: RegExp): Promise<string | undefined> {
  const minersFiles = (await workTree(root).list(MINING_FOLDER)).map(({ path }) => path);
  const { heldOut } = config.promises;
  const found = await firstMatches(root, heldOut ? [heldOut, ...minersFiles] : minersFiles, pattern);
  if (found.length === 0) return undefined;
  return `Private files still have the name: ${listed(found.map(showPlace), { limit: 5 })}. Delete what they hold of it, if you must keep no copy.`;
}

async function firstMatches(root: string, files: string[], pattern: RegExp): Promise<Position[]> {
  const source = workTree(root);
  const found: Position[] = [];
  for (const file of files) {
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
    .filter(
      (path) =>
        !path.split('/').some((part) => [WITHHELD_FOLDER, MINING_FOLDER, EDIT_FOLDER, 'node_modules'].includes(part)),
    );
}
