import type { Commit, History } from '../upstream/history.ts';

/** What has become of files since the commits that records cite. */
interface PathStatuses {
  /** Whether the default branch contains the commit. */
  isShipped(commit: string): boolean;
  /** Says what became of a commit's file on the default branch: `present`, `gone` or `renamed:NEW`. */
  of(commit: string, path: string): string;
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
  // A deletion is kept as a rename with no `to`, so that the trace ends there and does not follow a later file.
  const renames = [...moves].flatMap(([commit, changes]) => changes.map((change) => ({ commit, ...change })));
  const currentFiles = new Set(await history.files(head.id));

  return {
    isShipped: (commit) => onBranch.has(commit),
    of(commit, path) {
      if (currentFiles.has(path)) return 'present';
      const earlier = ancestry(commit);
      let currentPath = path;
      for (const rename of renames)
        if (rename.from === currentPath && !earlier.has(rename.commit)) currentPath = rename.to ?? '';
      return currentFiles.has(currentPath) ? `renamed:${currentPath}` : 'gone';
    },
  };
}

/** Lists the files that each commit changed against its first parent. A rename counts once, under its new path. */
export async function changedFiles(history: History, commits: Commit[]): Promise<Map<string, string[]>> {
  const changes = await history.changes(commits);
  return new Map([...changes].map(([id, files]) => [id, files.map(({ from = '', to = from }) => to)]));
}
