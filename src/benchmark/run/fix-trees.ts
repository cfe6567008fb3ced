import { distinct } from '../../dataset/text/order.ts';
import type { Commit, ScratchHistory } from '../../dataset/upstream/history.ts';
import type { Adapter, Pair } from './environment.ts';

export interface FixTrees {
  history: ScratchHistory;
  commit: Commit;
  /** The commit or tree that has the defect. */
  broken: string;
  /** The commit or tree that has the fix. */
  fixed: string;
  /** Files that hold tests, wherever they lie. */
  testFiles: string[];
  /** Files that hold the code under test, wherever they lie. */
  sourceFiles?: string[];
}

/** Lays the fix's tests, fixtures and test data over the broken tree, so that the two trees differ only in the fix. */
export async function pairOf(adapter: Adapter, { history, commit, broken, fixed, ...known }: FixTrees): Promise<Pair> {
  const [files, changed, after] = await Promise.all([
    history.files(fixed),
    history.changedPaths(broken, fixed),
    history.treeId(fixed),
  ]);
  const isTestPath = adapter.testPaths(distinct([...files, ...changed]));
  const isLaidOver = (path: string): boolean =>
    known.testFiles.includes(path) || (isTestPath(path) && !known.sourceFiles?.includes(path));
  const before = await history.overlay(broken, fixed, changed.filter(isLaidOver));
  return { history, commit, before, after, files, changed: changed.filter((path) => !isLaidOver(path)) };
}
