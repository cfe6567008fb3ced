import type { Commit } from '../../../dataset/upstream/history.ts';

/**
 * Returns the part of a merge's message that says what was merged. "Merge branch 'main' into CLI-12" brings in other
 * people's work, so the target is dropped. So are git's indented lists of merged commits and of conflicts.
 */
export function mergeMessage({ message }: Commit): string {
  const [subject = '', ...body] = message.split(/\r?\n/);
  return [subject.replace(/ (into|to) \S+$/i, ''), ...body.filter((line) => !/^#?(\t| {2})/.test(line))].join('\n');
}

/**
 * Drops each merge that brought in another of a ticket's commits, since those say more exactly what the ticket changed.
 * Any other merge is the only sign that its branch was for the ticket, and stands for that branch. `places` numbers the
 * commits of `graph`, parents first.
 */
export function withoutCoveringMerges(
  commits: Commit[],
  graph: Map<string, string[]>,
  places: Map<string, number>,
): Commit[] {
  const oldest = commits.reduce((least, { id }) => Math.min(least, places.get(id) ?? 0), Infinity);
  const recentAncestors = (starts: string[]): Set<string> => {
    const reached = new Set(starts);
    for (const id of reached)
      if ((places.get(id) ?? 0) > oldest) for (const parent of graph.get(id) ?? []) reached.add(parent);
    return reached;
  };
  return commits.filter(({ parents }) => {
    if (parents.length < 2) return true;
    const [before, merged] = [recentAncestors(parents.slice(0, 1)), recentAncestors(parents.slice(1))];
    return !commits.some(({ id }) => merged.has(id) && !before.has(id));
  });
}
