import { utcDay } from '../../dataset/corpus/dates.ts';
import type { Commit, History, ScratchHistory } from '../../dataset/upstream/history.ts';
import { cleanSubject, subjectOf } from '../../dataset/upstream/message.ts';
import { MissingObject } from '../../dataset/upstream/repository.ts';
import type { CitedRecord } from './cited.ts';
import { findExcerpts } from './excerpts.ts';
import type { AuditedFix } from './fix.ts';
import { type FixDiff, treeWithDiff } from './fix-diff.ts';

/** Lists the roles, such as `parent` or `subject`, in which a record disagrees with its repository. */
export async function mismatches(
  history: ScratchHistory,
  { role, committedAt, authoredAt, commits = [], fixDiff }: CitedRecord,
  { cited, before, after, changed = [], patched }: AuditedFix,
  file: string | undefined,
): Promise<string[]> {
  const parent = cited.parents[0] === undefined ? undefined : await history.commit(cited.parents[0]);
  const isSource = async (text: string | undefined, tree: string | undefined): Promise<boolean> => {
    if (text === undefined || role.module === undefined) return true;
    if (tree === undefined || file === undefined) return false;
    const stored = await history.file(tree, file);
    if (!stored && (await history.files(tree)).includes(file)) throw new MissingObject(`the contents of ${file}`);
    return stored !== undefined && matches(text, stored.toString(), role.granularity?.toLowerCase() === 'function');
  };
  // Of several commits, the author date may be that of any.
  const written = [cited, ...(await Promise.all(commits.map((id) => history.commit(id))))];
  const isParentRight = role.parent === undefined || isParent(role.parent, cited);
  // The fix in a patch is no commit, so it has no date or subject to compare. Beside a patch, "parent" may mean the
  // parent of the cited commit, or that of the fix, which is the cited commit itself.
  const checks = patched
    ? {
        parent: isParentRight || isId(role.parent ?? '', cited.id),
        parentDate: isTimeOf(role.parentDate, parent?.times) || isTimeOf(role.parentDate, cited.times),
        source: await isSource(role.source, before),
        sourceAfter: after === undefined || (await isSource(role.sourceAfter, after)),
        patch: !patched.rejected.includes('patch'),
        testPatch: !patched.rejected.includes('testPatch'),
      }
    : {
        parent: isParentRight,
        date: isTimeOf(committedAt, cited.times, role.date),
        authored: isTimeOf(
          authoredAt,
          written.flatMap((commit) => commit?.times[0] ?? []),
          role.authored,
        ),
        parentDate: isTimeOf(role.parentDate, parent?.times),
        subject: role.subject === undefined || (await isSubjectOf(role.subject, cited, history)),
        source: await isSource(role.source, before),
        sourceAfter: await isSource(role.sourceAfter, after),
        paths: !fixDiff || fixDiff.paths.every((path) => changed.includes(path)),
        fix_diff: !fixDiff || (await isDiffOf(fixDiff, cited, history)),
      };
  return Object.entries(checks).flatMap(([name, isRight]) => (isRight ? [] : name));
}

/**
 * Whether a text is the commit's subject, the first line of its message, or its whole message. It may lack the credits
 * and names that `mine` takes out.
 */
export async function isSubjectOf(subject: string, commit: Commit, history: History): Promise<boolean> {
  const forms = [commit.message, commit.message.split('\n')[0] ?? '', subjectOf(commit)];
  const isAmong = (text: string, among: string[]): boolean =>
    among.some((form) => matches(text.trim(), form.trim(), false));
  if (isAmong(subject, forms)) return true;
  // The record's text is redacted again, since the project may have gained authors since it was mined.
  const withoutNames = await history.nameRedactor();
  const cleaned = [withoutNames, String].map((redactor) => withoutNames(cleanSubject(commit.message, redactor)));
  return isAmong(withoutNames(subject), [...forms.map(withoutNames), ...cleaned]);
}

/** Whether a record's diff makes exactly the commit's changes to the record's paths, and no other. */
async function isDiffOf(
  fixDiff: FixDiff,
  { id, parents: [parent] }: Commit,
  history: ScratchHistory,
): Promise<boolean> {
  if (parent === undefined) return false;
  const tree = await treeWithDiff(history, { before: parent, after: id }, fixDiff);
  return tree === (await history.overlay(parent, id, fixDiff.paths));
}

/** Whether a commit id, full or shortened, is that of the commit's first parent. */
export function isParent(cited: string, { parents }: Commit): boolean {
  return isId(cited, parents[0] ?? '');
}

function isId(cited: string, id: string): boolean {
  return cited.length >= 7 && id.startsWith(cited.toLowerCase());
}

/**
 * Whether a record's date is one of a commit's times. A full time with a zone must match to the
 * second, and any other date to the day. A date that is absent or unreadable passes.
 */
function isTimeOf(text: string | undefined, times: number[] = [], day: unknown = text && utcDay(text)): boolean {
  if (text === undefined) return true;
  const exact = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) / 1000 : undefined;
  const isMatch = (time: number): boolean => {
    if (exact !== undefined) return time === exact;
    if (typeof day !== 'string') return true;
    // Time zones are at most 14 hours from UTC, so that day is everywhere within 26 hours of its noon in UTC.
    return Math.abs(time - Date.parse(`${day}T12:00Z`) / 1000) <= 26 * 3600;
  };
  return times.some(isMatch);
}

/**
 * Whether a record's text equals the repository's or, with `isExcerpt`, occurs in it. `[redacted]` in the record
 * matches any email address.
 */
function matches(text: string, stored: string, isExcerpt: boolean): boolean {
  return findExcerpts(text, stored).some(({ from, to }) => isExcerpt || (from === 0 && to === stored.length));
}
