import type { Fields } from '../../dataset/records/record.ts';
import type { Ancestry } from '../../dataset/upstream/ancestry.ts';
import type { Project } from './project-list.ts';

/** What can become of a commit or a ticket, in the order of the miner's steps. */
export const OUTCOMES = [
  'excluded',
  'several-sources',
  'not-a-fix',
  'new-file',
  'reverted',
  'tried-before',
  'no-new-test',
  'unusable',
  'duplicate',
  'license',
  'cannot-run',
  'no-flip',
  'feature',
  'flaky',
  'error',
  'candidate',
  'kept',
] as const;

export type OutcomeName = (typeof OUTCOMES)[number];

/** What became of one commit, or of one ticket. */
export interface CommitOutcome {
  /** The commit, or the ticket's last commit. */
  commit: string;
  ticket?: string;
  outcome: OutcomeName;
  reason?: string;
  /** Set with the outcome `kept`. */
  record?: Fields;
  /** Set if tests were run and another run would end the same way, so that the commit need not be tried again. */
  isSettled?: boolean;
}

/** Tells a commit or a ticket from the others of its project. */
export function stepKey({ commit, ticket }: Pick<CommitOutcome, 'commit' | 'ticket'>): string {
  return ticket ?? commit;
}

/** What came of opening a project. */
export type Opened =
  /** `steps` is how many outcomes the project has in all, and `language` names the languages of its fixes. */
  | { status: 'mined'; commits: number; steps: number; language?: string }
  /** `refused` is for its licence or a decision of the maintainer's, and `failed` is for a repository that could not be read. */
  | { status: 'refused' | 'failed'; reason: string };

/** Mining yields one event for opening each project, and then one for each of that project's outcomes. */
export type MiningEvent = { project: Project } & ({ opened: Opened; ancestry?: Ancestry } | CommitOutcome);
