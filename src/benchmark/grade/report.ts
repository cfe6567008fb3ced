import type { AboutRecord } from '../../dataset/records/evidence.ts';
import type { Value } from '../../dataset/records/record.ts';
import { REPORT_FORMAT } from '../../dataset/storage/formats/run-report.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { distinct } from '../../dataset/text/order.ts';
import type { CitedRecord } from '../audit/cited.ts';
import type { TaskKind } from '../tasks/task-list.ts';
import type { Answer } from './answers.ts';
import type { Grade } from './result.ts';
import type { StoredGrade } from './stored-grades.ts';

export interface AnswerResult extends StoredGrade, Pick<AboutRecord, 'digest' | 'patchDigest'> {
  id: string;
  /** For an answer that adds tests: how many frozen mutants its record has, and how many of them it kills. */
  mutants?: number;
  killed?: number;
  /** The sha256 of the answer's patch. */
  answerDigest: string;
  model?: string;
  usage?: Value;
}

/** The run report of SWE-bench's harness, with what shows later which records and answers were graded, and on what. */
export type Report = Record<`${string}_instances`, number> &
  Record<`${string}_ids`, string[]> & {
    schema_version: 2;
    format: number;
    /** Absent if the answers are fixes. */
    kind?: 'tests';
    records_digest: string;
    answers_digest: string;
    results: AnswerResult[];
  };

export function resultOf(
  { record, patch, model, usage, mutants }: Answer,
  { killedBy, ...graded }: StoredGrade,
): AnswerResult {
  const { id, digest, patchDigest } = record;
  const kills = mutants &&
    graded.grade !== 'skipped' && {
      mutants: mutants.length,
      killed: killedBy?.filter(Boolean).length ?? 0,
      killedBy: killedBy ?? mutants.map(() => null),
    };
  return { id: id ?? '', ...graded, ...kills, digest, patchDigest, answerDigest: sha256(patch), model, usage };
}

export function reportOf(records: CitedRecord[], results: AnswerResult[], kind: TaskKind): Report {
  const idsOf = (...grades: Grade[]): string[] =>
    distinct(results.filter(({ grade }) => grades.includes(grade)).map(({ id }) => id));
  const submitted = new Set(results.map(({ id }) => id));
  const lists = Object.entries({
    submitted: distinct(submitted),
    completed: idsOf('resolved', 'unresolved'),
    resolved: idsOf('resolved'),
    unresolved: idsOf('unresolved'),
    empty_patch: idsOf('empty'),
    error: idsOf('error'),
    skipped: idsOf('skipped'),
  });
  const digestOf = (lines: string[]): string => sha256(lines.toSorted().join('\n'));
  return {
    total_instances: records.length,
    ...Object.fromEntries(lists.map(([name, ids]) => [`${name}_instances`, ids.length])),
    ...Object.fromEntries(lists.map(([name, ids]) => [`${name}_ids`, ids])),
    incomplete_ids: distinct(records.flatMap(({ id }) => (id === null || submitted.has(id) ? [] : id))),
    schema_version: 2,
    format: REPORT_FORMAT,
    ...(kind === 'tests' && { kind }),
    records_digest: digestOf(records.map(({ digest }) => digest)),
    answers_digest: digestOf(results.map(({ id, answerDigest }) => `${id} ${answerDigest}`)),
    results,
  } as Report;
}
