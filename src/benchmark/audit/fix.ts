import type { CommitChanges } from '../../dataset/upstream/changes.ts';
import type { Commit } from '../../dataset/upstream/history.ts';

/** The change that a record stands for: its commit, its several commits, or its patch on top of its commit. */
export interface AuditedFix {
  cited: Commit;
  /** The commit before the fix. A root commit has none. */
  before?: string;
  /** The commit or tree after the fix. Absent if there is no patch that applies. */
  after?: string;
  /** The files that the fix changes, with a renamed one under its new path. Absent if there is no patch to read. */
  changed?: string[];
  subjects: string[];
  /** Set only for a record with the role `commits`: each of them with its changes, parents first. */
  steps?: { commit: Commit; files: NonNullable<CommitChanges['files']> }[];
  /** Set only for a record that carries a patch. `rejected` names the roles whose patch does not apply. */
  patched?: { rejected: string[]; created: Set<string>; deleted: Set<string> };
}
