import type { History } from './history.ts';

/** The commits of a project's default branch. A fork or a renamed project has the same ones. */
export interface Ancestry {
  tip: string;
  /** The commit that the tip's first parents lead back to. Other roots may be a template's, merged into many projects. */
  root: string;
  /** Maps each commit to its parents. */
  parents: Map<string, string[]>;
}

export async function ancestryOf(history: History): Promise<Ancestry | undefined> {
  const tip = (await history.head())?.id;
  if (tip === undefined) return undefined;
  const parents = await history.graph([tip]);
  let root = tip;
  for (let next = parents.get(root)?.[0]; next !== undefined; next = parents.get(root)?.[0]) root = next;
  return { tip, root, parents };
}

/** Returns these commits and all their ancestors. */
export function withAncestors({ parents }: Ancestry, commits: string[]): Set<string> {
  const found = new Set(commits);
  for (const commit of found) for (const parent of parents.get(commit) ?? []) found.add(parent);
  return found;
}
