import { distinct } from '../../dataset/text/order.ts';
import type { CommitChanges } from '../../dataset/upstream/changes.ts';
import type { Commit, ScratchHistory } from '../../dataset/upstream/history.ts';
import { subjectOf } from '../../dataset/upstream/message.ts';
import { type CodeChange, codePaths, findReverted, revertedWork } from '../../dataset/upstream/reverts.ts';
import { PatchError } from '../../dataset/upstream/tree-writer.ts';
import { moduleFile } from '../languages/module-file.ts';
import type { CitedRecord } from './cited.ts';
import type { AuditedFix } from './fix.ts';
import { isSubjectOf } from './mismatches.ts';

export function fixInCommit(
  { role }: CitedRecord,
  cited: Commit,
  { files = [], missing }: CommitChanges = {},
): AuditedFix {
  if (missing) throw missing;
  return {
    cited,
    before: cited.parents[0],
    after: cited.id,
    changed: files.map(({ from = '', to = from }) => to),
    subjects: [role.subject ?? subjectOf(cited)],
  };
}

/** Joins the changes of all of a record's commits, which include the cited one and are given parents first. */
export function fixInCommits(
  record: CitedRecord,
  cited: Commit,
  commits: Commit[],
  changes: Map<string, CommitChanges>,
): AuditedFix {
  const fixes = commits.map((commit) => fixInCommit(record, commit, changes.get(commit.id)));
  return {
    ...fixInCommit(record, cited, changes.get(cited.id)),
    changed: distinct(fixes.flatMap(({ changed = [] }) => changed)),
    subjects: [...commits.map(subjectOf), record.role.subject ?? ''],
    steps: commits.map((commit) => ({ commit, files: changes.get(commit.id)?.files ?? [] })),
  };
}

/** Applies a record's test patch and then its patch, in the order in which `verify` does. */
export async function fixInPatch({ role }: CitedRecord, cited: Commit, history: ScratchHistory): Promise<AuditedFix> {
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
    subjects: role.subject === undefined || (await isSubjectOf(role.subject, cited, history)) ? [] : [role.subject],
    patched: {
      rejected,
      created: new Set([...after, ...(changed ?? [])].filter((path) => !before.has(path))),
      deleted: new Set([...before].filter((path) => !after.has(path))),
    },
  };
}

/** Returns the fixes that the default branch has undone. A record's `module` or diff says which files hold its fix. */
export async function revertedFixes(
  history: ScratchHistory,
  fixes: Map<CitedRecord, AuditedFix>,
): Promise<Set<AuditedFix>> {
  const single: (CodeChange & { fix: AuditedFix })[] = [];
  const several = new Map<AuditedFix, NonNullable<AuditedFix['steps']>>();
  for (const [{ role, fixDiff }, fix] of fixes) {
    const { before, after, changed = [], steps } = fix;
    const file = role.module && (await moduleFile(role.module, changed, async () => []));
    if (steps) several.set(fix, steps);
    else if (before && after)
      single.push({ fix, before, after, paths: file ? [file] : (fixDiff?.paths ?? codePaths(changed)) });
  }
  const [changes, work] = await Promise.all([findReverted(history, single), revertedWork(history, several)]);
  return new Set([...Array.from(changes, ({ fix }) => fix), ...work]);
}
