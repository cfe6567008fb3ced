import { isDeepStrictEqual } from 'node:util';
import { projectKey } from '../../../dataset/records/project.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { ComparedRecord } from './compared-record.ts';

/** A record of the other corpus, and what shows that it is one of ours. */
export interface RecordMatch {
  record: ComparedRecord;
  by: 'id' | 'change' | 'patch';
}

/** Two records match if they share one of a rule's keys, and its `confirm` accepts them. */
interface Rule {
  by: RecordMatch['by'];
  keys(record: ComparedRecord): string[];
  confirm?(a: ComparedRecord, b: ComparedRecord): boolean;
}

/** git shortens a commit id to no fewer digits than this by default. */
const SHORT_ID = 7;

const RULES: Rule[] = [
  {
    by: 'id',
    // Any two corpora may count their records from 1.
    keys: ({ id, project = '' }) => (id === undefined ? [] : [/^\d+$/.test(id) ? `${projectKey(project)}\0${id}` : id]),
  },
  { by: 'change', keys: (record) => inProject(record, [record.fingerprint]) },
  {
    by: 'change',
    keys: (record) => inProject(record, record.fixes.map(shortId)),
    confirm: (a, b) => a.fixes.some((fix) => b.fixes.some((other) => isSameCommit(fix, other))),
  },
  {
    by: 'change',
    keys: (record) => inProject(record, [record.start && shortId(record.start)]),
    confirm: (a, b) => isSameCommit(a.start ?? '', b.start ?? '') && isFixOfTask(a, b),
  },
  { by: 'patch', keys: ({ patch }) => (patch ? [patch] : []) },
  {
    by: 'change',
    keys: (record) =>
      inProject(
        record,
        record.files.map(([, lines]) => sha256(lines.join('\n'))),
      ),
    // Code before and after is one file of a change. Two patches are whole changes, and must agree in every file.
    confirm: (a, b) => !a.patch || !b.patch || isDeepStrictEqual(new Map(a.files), new Map(b.files)),
  },
];

/** Whether a record has anything by which it could be recognised. */
export function canMatch(record: ComparedRecord): boolean {
  return RULES.some(({ keys }) => keys(record).length > 0);
}

/** Indexes a corpus, and returns the function that finds a record in it. */
export function matcherFor(others: ComparedRecord[]): (record: ComparedRecord) => RecordMatch | undefined {
  const indexed = RULES.map((rule) => {
    const byKey = new Map<string, ComparedRecord[]>();
    for (const other of others)
      for (const key of rule.keys(other)) if (!byKey.get(key)?.push(other)) byKey.set(key, [other]);
    return { ...rule, byKey };
  });
  return (record) => {
    for (const { by, keys, confirm = () => true, byKey } of indexed) {
      for (const key of keys(record)) {
        const found = byKey.get(key)?.find((other) => confirm(record, other));
        if (found) return { record: found, by };
      }
    }
    return undefined;
  };
}

/**
 * Of two records that start at the same commit, tells whether one cites the commit that made the other's change. That
 * is assumed unless their changed lines show otherwise. Two tasks or two fixes with one start need another rule.
 */
function isFixOfTask(a: ComparedRecord, b: ComparedRecord): boolean {
  if (a.fixes.length > 0 === b.fixes.length > 0) return false;
  const linesOf = ({ files }: ComparedRecord): Set<string> => new Set(files.flatMap(([, lines]) => lines));
  const [ours, theirs] = [linesOf(a), linesOf(b)];
  const fewest = Math.min(ours.size, theirs.size);
  return fewest === 0 || [...ours].filter((line) => theirs.has(line)).length > fewest / 2;
}

function inProject({ project }: ComparedRecord, keys: (string | undefined)[]): string[] {
  return project === undefined ? [] : keys.flatMap((key) => (key ? `${projectKey(project)}\0${key}` : []));
}

function shortId(commit: string): string {
  return commit.slice(0, SHORT_ID);
}

function isSameCommit(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}
