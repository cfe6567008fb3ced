import type { Config } from '../../../dataset/config/config.ts';
import { type Collector, collectItems } from '../../../dataset/records/collector.ts';
import { type Entry, normalizedName } from '../../../dataset/records/record.ts';
import type { RecordFilter } from '../../../dataset/records/record-filter.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { withFilter } from '../compute/filter.ts';
import { changeBetween, parsePatch } from './changed-lines.ts';

/** The roles that a comparison reads. */
export const COMPARED_ROLES = [
  ...['id', 'fingerprint', 'project', 'url', 'commit', 'commits', 'parent'],
  ...['source', 'sourceAfter', 'patch', 'testPatch'],
];

/** What is needed to recognise a record in another corpus, whatever its schema. */
export interface ComparedRecord {
  position: Position;
  id?: string;
  project?: string;
  fingerprint?: string;
  /** The commits that made the change. Empty if the record cites only the state before it. */
  fixes: string[];
  /** The commit before the change. */
  start?: string;
  /** The lines that the change removes and adds, by file. Code before and after is one file with an empty path. */
  files: [path: string, lines: string[]][];
  /** A hash of the patch without its whitespace and line numbers. */
  patch?: string;
}

const comparedRecords: Collector<unknown, ComparedRecord[]> = collectItems((entry, position): ComparedRecord => {
  const { id, project, fingerprint, commit, commits, parent, source, sourceAfter } = entry.role;
  const patch = parsePatch(patchOf(entry));
  const code = source !== undefined && sourceAfter !== undefined ? changeBetween(source, sourceAfter) : [];
  const isStart = citesStart(entry);
  const fixes = [isStart ? undefined : commit, ...(commits?.match(/[\da-f]{7,}/gi) ?? [])];
  const files: ComparedRecord['files'] = patch ? [...patch.files] : [['', code]];
  return {
    position,
    id,
    project,
    fingerprint,
    fixes: fixes.flatMap((fix) => fix?.toLowerCase() ?? []),
    start: (isStart ? commit : parent)?.toLowerCase(),
    files: files.filter(([, lines]) => lines.length > 0),
    patch: patch && sha256(patch.normalized),
  };
});

export function makeCollector(
  config: Config,
  options: { filter?: RecordFilter },
): Promise<Collector<unknown, ComparedRecord[]>> {
  return withFilter(comparedRecords, config, options);
}

/** A column named `patch` or `diff` serves even without the role, which also says what the record's commit means. */
function patchOf({ role, fields }: Entry): string {
  const column = Object.keys(fields).find((name) => /^(gold|fix)?(patch|diff)$/.test(normalizedName(name)));
  const patch = role.patch ?? fields[column ?? ''];
  return typeof patch === 'string' ? patch : '';
}

/** Whether a record's commit is the state before its change, which different changes may share. */
function citesStart({ role, columns }: Entry): boolean {
  const column = normalizedName(columns.commit?.join() ?? '');
  return (role.patch ?? role.testPatch) !== undefined || /base|buggy|parent|before/.test(column);
}
