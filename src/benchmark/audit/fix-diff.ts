import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import { PatchError } from '../../dataset/upstream/tree-writer.ts';
import type { BeforeAndAfter } from '../run/source-reader.ts';
import { findExcerpts } from './excerpts.ts';

/** The code of a record with the granularity `files`. Unlike a patch, it leads up to the record's commit. */
export interface FixDiff {
  paths: string[];
  diff: string;
}

/** Returns the id of the tree that a record's diff makes of the tree before the fix. Undefined if it does not apply. */
export async function treeWithDiff(
  history: ScratchHistory,
  { before, after }: BeforeAndAfter<string>,
  { paths, diff }: FixDiff,
): Promise<string | undefined> {
  // git cannot apply a diff in which an address has been redacted, but the repository has what it stands for.
  if (diff.includes('[redacted]')) {
    const stored = await history.diff(before, after, paths);
    if (findExcerpts(diff, stored).some(({ from, to }) => from === 0 && to === stored.length))
      return history.overlay(before, after, paths);
  }
  try {
    return await history.applyPatch(before, diff);
  } catch (error) {
    if (error instanceof PatchError) return undefined;
    throw error;
  }
}
