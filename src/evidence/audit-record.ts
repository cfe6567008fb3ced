import type { Caveat, Flag } from '../model/evidence.ts';
import { FLAGS } from '../model/evidence.ts';
import { distinct } from '../model/order.ts';
import type { History } from '../upstream/history.ts';
import type { Fix } from './audit-fix.ts';
import { type CitedRecord, moduleFile } from './cited.ts';
import { mismatches } from './mismatches.ts';
import type { PathStatuses } from './path-statuses.ts';

/**
 * Matches subjects like "Merge pull request #1", "Merged in x" or "Merge mark_ends", but not "Merge sort drops items".
 */
const MERGE_SUBJECT =
  /^(auto[- ]?)?merged?:? (pull request|pr\b|(remote(-tracking)? )?branch|tag |commit |in |from |with |into |of |#\d|\S+\.?$|\S+ (into|to|from) \S+$)/i;

export type Findings = Pick<Caveat, 'flags' | 'filesChanged' | 'paths' | 'mismatches'>;

interface Project {
  history: History;
  statuses: PathStatuses;
  maxFiles: number;
}

/** Compares one record with its repository. Throws a `MissingObject` if the clone lacks something that it needs. */
export async function auditRecord(
  record: CitedRecord,
  fix: Fix,
  { history, statuses, maxFiles }: Project,
): Promise<Findings> {
  const { module, testFile, paths: listed } = record.role;
  const { cited, changed, patched } = fix;
  const file =
    module === undefined
      ? undefined
      : await moduleFile(module, changed ?? [], () => history.files(fix.after ?? cited.id));
  const own = distinct([file ?? [], testFile ?? [], listed?.split('\n') ?? [], patched ? (changed ?? []) : []].flat());
  const paths = Object.fromEntries(
    own.flatMap((path) => {
      // A file that the patch deletes is meant to be gone, and one that it creates may never have reached the branch.
      if (patched?.deleted.has(path)) return [];
      const status = statuses.of(cited.id, path);
      return status === undefined && patched?.created.has(path) ? [] : [[path, status ?? 'gone'] as const];
    }),
  );
  const mismatched = [
    ...(module !== undefined && file === undefined ? ['module'] : []),
    ...(await mismatches(history, record, fix, file)),
  ];
  const applies: Partial<Record<Flag, boolean>> = {
    'large-change': (changed?.length ?? 0) > maxFiles,
    'merge-subject': MERGE_SUBJECT.test(fix.subject?.trim().split('\n')[0] ?? ''),
    'path-renamed': Object.values(paths).some((status) => status.startsWith('renamed:')),
    'path-gone': Object.values(paths).includes('gone'),
    'citation-mismatch': mismatched.length > 0,
    // That a patch's base is on the default branch does not show that the patch is.
    shipped: !patched && statuses.isShipped(cited.id),
  };
  return {
    flags: FLAGS.filter((flag) => applies[flag]),
    filesChanged: changed?.length ?? null,
    paths,
    ...(mismatched.length > 0 && { mismatches: mismatched }),
  };
}
