import { distinct } from '../../dataset/text/order.ts';
import type { Commit, ScratchHistory } from '../../dataset/upstream/history.ts';
import type { Reference } from './environment.ts';
import type { Language } from './language.ts';

/** A project's files with and without a fix. Both trees have the fix's tests. */
export interface FixTrees {
  language: Language;
  reference: Reference;
  /** The id of the git tree that has the defect. */
  broken: string;
  /** What a verdict's reason calls that tree, if not `PARENT`. */
  brokenName?: string;
}

interface FixInHistory {
  history: ScratchHistory;
  commit?: Commit;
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
export async function fixTrees(
  language: Language,
  { history, commit, broken, fixed, ...known }: FixInHistory,
): Promise<FixTrees> {
  const [files, changed, tree] = await Promise.all([
    history.files(fixed),
    history.changedPaths(broken, fixed),
    history.treeId(fixed),
  ]);
  const isTestPath = (await language.reader()).testPaths(distinct([...files, ...changed]));
  const isLaidOver = (path: string): boolean =>
    known.testFiles.includes(path) || (isTestPath(path) && !known.sourceFiles?.includes(path));
  const withoutFix = await history.overlay(broken, fixed, changed.filter(isLaidOver));
  return {
    language,
    reference: { history, commit, tree, withoutFix, files, changed: changed.filter((path) => !isLaidOver(path)) },
    broken: withoutFix,
  };
}
