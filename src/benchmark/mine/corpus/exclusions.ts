import type { Config } from '../../../dataset/config/config.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import {
  type Decision,
  type Decisions,
  decisionFinder,
  isAbout,
  isInForce,
} from '../../../dataset/storage/formats/decisions.ts';
import { withSecretSalt } from '../../../dataset/storage/formats/salt.ts';
import { shellWord } from '../../../dataset/text/phrases.ts';
import { type Ancestry, withAncestors } from '../../../dataset/upstream/ancestry.ts';
import { commitKey } from '../../../datasheet/for-benchmark.ts';
import type { Project } from '../project-list.ts';

/** What the maintainer has decided must stay out. It is plain data. */
export interface Exclusions {
  /** The decisions that keep single records out. */
  records: Decision[];
  /** Those of them that keep a whole project out. */
  projects: Decision[];
  /** The keys of the projects that have records in the corpus. */
  inCorpus: ReadonlySet<string>;
}

export function exclusionsOf(
  decisions: Decisions,
  { removed }: Config,
  inCorpus: ReadonlySet<string>,
  secret: Buffer | undefined,
): Exclusions {
  const projects = decisions.ofKind('withheld', 'removed').filter((each) => isInForce(each, removed));
  const records = decisions.ofKind('deleted', 'refused').map((each) => withSecretSalt(each, secret));
  return { records: [...records, ...projects], projects, inCorpus };
}

/**
 * Says why a project stays out as a whole, by its name or by any of its commits. A project that has records in the
 * corpus is not refused: it may be the original of a fork that was taken down.
 */
export function whyExcluded(
  { projects, inCorpus }: Exclusions,
  { name }: Project,
  commits: Iterable<string> = [],
): string | undefined {
  if (inCorpus.has(projectKey(name)) || projects.length === 0) return undefined;
  const named = projects.filter((each) => isAbout(each, projectKey(name)));
  const find = decisionFinder(projects, 'history');
  const kinds = [...named, ...Array.from(commits, (commit) => find(commitKey(commit)))].map((each) => each?.kind);
  if (kinds.includes('removed'))
    return named.length > 0 ? 'under `removed` in datasheet.yaml' : 'it shares its history with a removed project';
  if (named.length > 0) return `withheld, until \`datasheet withhold --restore --project ${shellWord(name)}\``;
  return kinds.includes('withheld') ? 'it shares its history with a withheld project' : undefined;
}

/** Finds the commits that a project is known to share with another, which stays out. */
export function sharedCommits({ projects }: Exclusions, { name }: Project, ancestry: Ancestry): Set<string> {
  const find = decisionFinder(
    projects.filter((each) => !isAbout(each, projectKey(name))),
    'history',
  );
  return withAncestors(
    ancestry,
    [...ancestry.parents.keys()].filter((commit) => find(commitKey(commit))),
  );
}

/** Returns a test of whether any of a record's keys is that of a record which stays out. */
export function recordExcluder({ records }: Exclusions): (keys: string[]) => boolean {
  const find = decisionFinder(records, 'records');
  // Of a record that is known only by its id, only the first eight digits of the commit are known.
  return (keys) => keys.some((key) => find(key) || find(key.replace(/^(commit \w{8}).*/, '$1')));
}
