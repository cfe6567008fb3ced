import type { Commit, History } from '../../dataset/upstream/history.ts';

/** What has become of files since the commits that records cite. */
export interface PathStatuses {
  /** Whether the default branch contains the commit. */
  isShipped(commit: string): boolean;
  /** Orders cited commits so that each comes after its ancestors. */
  parentsFirst(commits: Commit[]): Commit[];
  /**
   * Says what became of a commit's file on the default branch: `present`, `gone` or `renamed:NEW`. Returns undefined if
   * the branch neither has the file nor shows it leaving. Throws a `MissingObject` if the clone cannot tell.
   */
  of(commit: string, path: string): string | undefined;
}

/**
 * Traces files from the cited commits to the tip of the default branch, one commit at a time. A single diff to the tip
 * would miss the rename of any file that was also heavily edited, which affects a third of real records.
 */
export async function tracePaths(history: History, head: Commit, commits: string[]): Promise<PathStatuses> {
  const parents = await history.graph([head.id, ...commits]);
  const ancestry = (start: string): Set<string> => {
    const reached = new Set([start]);
    for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
    return reached;
  };

  const onBranch = ancestry(head.id);
  const moves = await history.renamesAndDeletions([...parents.keys()].filter((id) => onBranch.has(id)));
  const currentFiles = new Set(await history.files(head.id));
  const places = new Map(Array.from(parents.keys(), (id, place) => [id, place]));

  return {
    isShipped: (commit) => onBranch.has(commit),
    parentsFirst: (cited) => cited.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0)),
    of(commit, path) {
      if (currentFiles.has(path)) return 'present';
      const earlier = ancestry(commit);
      let currentPath = path;
      for (const [id, { files, missing }] of moves) {
        if (earlier.has(id)) continue;
        const move = files?.find(({ from }) => from === currentPath);
        if (missing && (!files || (move && move.to === undefined))) throw missing;
        if (!move) continue;
        // The trace ends at a deletion, so that it does not follow a later file of the same name.
        if (move.to === undefined) return 'gone';
        currentPath = move.to;
      }
      if (currentPath === path) return undefined;
      return currentFiles.has(currentPath) ? `renamed:${currentPath}` : 'gone';
    },
  };
}
