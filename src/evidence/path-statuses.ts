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
  const [graph = ''] = await history.fields(['rev-list', '--parents', '--topo-order', '--reverse', '--stdin'], {
    input: `${[head.id, ...commits].join('\n')}\n`,
  });
  const parents = new Map(
    graph
      .trim()
      .split('\n')
      .map((line) => line.split(' '))
      .map(([id = '', ...rest]) => [id, rest]),
  );
  const ancestry = (start: string): Set<string> => {
    const reached = new Set([start]);
    for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
    return reached;
  };

  const onBranch = ancestry(head.id);
  const input = `${[...parents.keys()].filter((id) => onBranch.has(id)).join('\n')}\n`;
  const output = await history.fields(
    ['diff-tree', '--stdin', '-r', '-z', '-M', '-l0', '--diff-filter=RD', '--name-status'],
    { input },
  );
  // A deletion is kept as a rename with no `to`, so that the trace ends there and does not follow a later file.
  const renames: { commit: string; from?: string; to?: string }[] = [];
  for (let [index, commit] = [0, '']; index < output.length; index++) {
    const field = output[index] ?? '';
    if (field.startsWith('R')) renames.push({ commit, from: output[++index], to: output[++index] });
    else if (field === 'D') renames.push({ commit, from: output[++index] });
    else commit = field;
  }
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
  const changed = new Map(commits.map(({ id }): [string, string[]] => [id, []]));
  const input = [...new Set(commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(' ')}\n`))].join('');
  const output = await history.fields(['diff-tree', '--stdin', '--root', '-r', '-z', '-M', '--name-status'], { input });
  for (let [index, commit] = [0, '']; index < output.length; index++) {
    const field = output[index] ?? '';
    if (changed.has(field)) commit = field;
    else {
      index += field.startsWith('R') ? 2 : 1;
      changed.get(commit)?.push(output[index] ?? '');
    }
  }
  return changed;
}
