import type { Caveat, Flag } from '../../dataset/records/evidence.ts';
import { FLAGS } from '../../dataset/records/evidence.ts';
import { distinct } from '../../dataset/text/order.ts';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import { moduleFile } from '../languages/module-file.ts';
import type { CitedRecord } from './cited.ts';
import type { ChangedCode } from './fairness/changed-code.ts';
import { taskFlags } from './fairness/task-flags.ts';
import type { AuditedFix } from './fix.ts';
import { mismatches } from './mismatches.ts';
import type { PathStatuses } from './path-statuses.ts';

/**
 * Matches subjects like "Merge pull request #1", "Merged in x" or "Merge mark_ends", but not "Merge sort drops items".
 */
const MERGE_SUBJECT =
  /^(auto[- ]?)?merged?:? (pull request|pr\b|(remote(-tracking)? )?branch|tag |commit |in |from |with |into |of |#\d|\S+\.?$|\S+ (into|to|from) \S+$)/i;

export type RecordAudit = Pick<Caveat, 'flags' | 'filesChanged' | 'paths' | 'mismatches' | 'evidence'>;

interface AuditContext {
  history: ScratchHistory;
  statuses: PathStatuses;
  maxFiles: number;
  reverted: Set<AuditedFix>;
}

/** Compares one record with its repository. Throws a `MissingObject` if the clone lacks something that it needs. */
export async function auditRecord(
  record: CitedRecord,
  fix: AuditedFix,
  { history, statuses, maxFiles, reverted }: AuditContext,
): Promise<RecordAudit> {
  const { module, testFile } = record.role;
  const { cited, changed, patched, steps } = fix;
  const file =
    module === undefined
      ? undefined
      : await moduleFile(module, changed ?? [], () => history.files(fix.after ?? cited.id));
  const own = distinct([file ?? [], testFile ?? [], record.paths, patched ? (changed ?? []) : []].flat());
  const paths = Object.fromEntries(
    own.flatMap((path) => {
      // A file that the patch deletes is meant to be gone, and one that it creates may never have reached the branch.
      const start = patched?.deleted.has(path) ? undefined : traceStart(path, own, fix);
      if (start === undefined) return [];
      const status = statuses.of(start, path);
      return status === undefined && patched?.created.has(path) ? [] : [[path, status ?? 'gone'] as const];
    }),
  );
  const mismatched = [
    ...(module !== undefined && file === undefined ? ['module'] : []),
    ...(await mismatches(history, record, fix, file)),
  ];
  const applies: Partial<Record<Flag, boolean>> = {
    'large-change': (changed?.length ?? 0) > maxFiles,
    'merge-subject': fix.subjects.some((subject) => MERGE_SUBJECT.test(subject.trim().split('\n')[0] ?? '')),
    'path-renamed': Object.values(paths).some((status) => status.startsWith('renamed:')),
    'path-gone': Object.values(paths).includes('gone'),
    'citation-mismatch': mismatched.length > 0,
    reverted: reverted.has(fix),
    // That a patch's base is on the default branch does not show that the patch is.
    shipped:
      !patched &&
      !reverted.has(fix) &&
      (steps ?? [{ commit: cited }]).every(({ commit }) => statuses.isShipped(commit.id)),
  };
  return {
    flags: FLAGS.filter((flag) => applies[flag]),
    filesChanged: changed?.length ?? null,
    paths,
    ...(mismatched.length > 0 && { mismatches: mismatched }),
  };
}

/** Adds the flags that compare a record's statement with its code, if it has both. */
export async function withTaskFlags(
  found: RecordAudit,
  { statement }: CitedRecord,
  readCode: () => Promise<ChangedCode | undefined>,
): Promise<RecordAudit> {
  const code = statement && (await readCode());
  if (!code) return found;
  const evidence = taskFlags(statement, code);
  return { ...found, flags: FLAGS.filter((flag) => found.flags.includes(flag) || flag in evidence), evidence };
}

/**
 * Chooses the commit from which to trace one of a record's paths: of several commits, the last that touched it. Returns
 * undefined if the record's own commits deleted the file, or moved it to another of the record's paths.
 */
function traceStart(path: string, ownPaths: string[], { cited, steps = [] }: AuditedFix): string | undefined {
  for (const { commit, files } of steps.toReversed()) {
    if (files.some(({ to }) => to === path)) return commit.id;
    const move = files.find(({ from }) => from === path);
    if (move) return move.to === undefined || ownPaths.includes(move.to) ? undefined : commit.parents[0];
  }
  return cited.id;
}
