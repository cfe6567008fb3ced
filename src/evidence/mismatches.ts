import { utcDay } from '../corpus/dates.ts';
import type { Commit, History } from '../upstream/history.ts';
import type { Cited } from './cited.ts';

const ANY_ADDRESS = /\[redacted\]|[^\s@]{1,64}?(?:@|%40|&#\w+;)[\w.-]+/;

/** The parts of a record that are not what its repository has. */
export async function mismatches(
  history: History,
  { role, committedAt }: Cited,
  commit: Commit,
  file: string | undefined,
): Promise<string[]> {
  const parent = commit.parents[0] === undefined ? undefined : await history.commit(commit.parents[0]);
  const isSource = async (text: string | undefined, at: Commit | undefined): Promise<boolean> => {
    if (text === undefined || role.module === undefined) return true;
    const stored = at && file !== undefined ? await history.file(at.id, file) : undefined;
    return stored !== undefined && matches(text, stored.toString(), role.granularity?.toLowerCase() === 'function');
  };
  const checks = {
    parent: role.parent === undefined || isParent(role.parent, commit),
    date: isTimeOf(committedAt, commit, role.date),
    parentDate: isTimeOf(role.parentDate, parent),
    subject:
      role.subject === undefined ||
      [commit.message, commit.message.split('\n')[0] ?? '', subjectOf(commit)].some((text) =>
        matches(role.subject?.trim() ?? '', text.trim(), false),
      ),
    source: await isSource(role.source, parent),
    sourceAfter: await isSource(role.sourceAfter, commit),
  };
  return Object.entries(checks).flatMap(([name, isRight]) => (isRight ? [] : name));
}

export function isParent(cited: string, { parents }: Commit): boolean {
  return cited.length >= 7 && (parents[0] ?? '').startsWith(cited.toLowerCase());
}

/** As git has it: the first paragraph, on one line. */
export function subjectOf({ message }: Commit): string {
  return (message.split(/\r?\n\s*\n/)[0] ?? '').replace(/\s*\n\s*/g, ' ');
}

/** The author's time or the committer's: to the second where the record gives a zone, else to the day. */
function isTimeOf(text: string | undefined, commit: Commit | undefined, day: unknown = text && utcDay(text)): boolean {
  if (text === undefined) return true;
  const exact = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) / 1000 : undefined;
  return (
    commit?.times.some((time) =>
      exact === undefined
        ? typeof day !== 'string' || Math.abs(time - Date.parse(`${day}T12:00Z`) / 1000) <= 26 * 3600
        : time === exact,
    ) ?? false
  );
}

/** Byte for byte, or as an excerpt. `[redacted]` stands for any address. */
function matches(text: string, stored: string, isExcerpt: boolean): boolean {
  const [first = '', ...rest] = text.split('[redacted]');
  const address = new RegExp(ANY_ADDRESS, 'y');
  const fitsAt = (start: number): boolean => {
    let at = start + first.length;
    for (const part of rest) {
      address.lastIndex = at;
      const length = address.exec(stored)?.[0].length ?? 0;
      // An address may be followed by a full stop, which the pattern takes for its own.
      const end = [length, length - 1]
        .map((size) => at + size)
        .find((offset) => offset > at && stored.startsWith(part, offset));
      if (end === undefined) return false;
      at = end + part.length;
    }
    return isExcerpt || at === stored.length;
  };
  if (!isExcerpt) return stored.startsWith(first) && fitsAt(0);
  for (
    let start = stored.indexOf(first);
    start !== -1 && start < stored.length;
    start = stored.indexOf(first, start + 1)
  )
    if (fitsAt(start)) return true;
  return false;
}
