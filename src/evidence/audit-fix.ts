import type { CommitChanges } from '../upstream/changes.ts';
import type { Commit } from '../upstream/history.ts';
import { PatchError, type ScratchHistory } from '../upstream/scratch-history.ts';
import type { CitedRecord } from './cited.ts';
import { isSubjectOf, subjectOf } from './mismatches.ts';

/** The change that a record stands for: its commit, or its patch on top of that commit. */
export interface Fix {
  cited: Commit;
  /** The commit before the fix. A root commit has none. */
  before?: string;
  /** The commit or tree after the fix. Absent if there is no patch that applies. */
  after?: string;
  /** The files that the fix changes, with a renamed one under its new path. Absent if there is no patch to read. */
  changed?: string[];
  subject?: string;
  /** Set only for a record that carries a patch. `rejected` names the roles whose patch does not apply. */
  patched?: { rejected: string[]; created: Set<string>; deleted: Set<string> };
}

export function fixInCommit({ role }: CitedRecord, cited: Commit, { files = [], missing }: CommitChanges = {}): Fix {
  if (missing) throw missing;
  return {
    cited,
    before: cited.parents[0],
    after: cited.id,
    changed: files.map(({ from = '', to = from }) => to),
    subject: role.subject ?? subjectOf(cited),
  };
}

/** Applies a record's test patch and then its patch, in the order in which `verify` does. */
export async function fixInPatch({ role }: CitedRecord, cited: Commit, history: ScratchHistory): Promise<Fix> {
  const rejected: string[] = [];
  let tree = cited.id;
  for (const name of ['testPatch', 'patch'] as const) {
    const patch = role[name];
    try {
      if (patch !== undefined) tree = await history.applyPatch(tree, patch);
    } catch (error) {
      if (!(error instanceof PatchError)) throw error;
      rejected.push(name);
    }
  }
  const changed = role.patch === undefined ? undefined : await history.patchPaths(cited.id, role.patch);
  const before = new Set(await history.files(cited.id));
  const after = new Set(await history.files(tree));
  return {
    cited,
    before: cited.id,
    after: role.patch === undefined || rejected.includes('patch') ? undefined : tree,
    changed,
    subject: role.subject === undefined || isSubjectOf(role.subject, cited) ? undefined : role.subject,
    patched: {
      rejected,
      created: new Set([...after, ...(changed ?? [])].filter((path) => !before.has(path))),
      deleted: new Set([...before].filter((path) => !after.has(path))),
    },
  };
}
