// Scores results that list paths or projects. A question is one record, or all the records of one ticket.

import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct, foldedKey, groupBy, sortedBy } from '../../dataset/text/order.ts';
import { counted, listed, quoted } from '../../dataset/text/phrases.ts';
import type { ScoredRecord } from './match-results.ts';
import type { RecordResult } from './result-table.ts';

/** Makes one scored record of each question, and leaves out the records that have no label. */
export function listQuestions(records: ScoredRecord[]): ScoredRecord[] {
  const labelled = sortedBy(
    records.filter(({ labels }) => labels.length > 0),
    ({ project, ids }) => `${project}\0${ids[0]}`,
  );
  return Array.from(groupBy(labelled, ({ labels }) => labels[0]?.question ?? '').values(), questionOf);
}

function questionOf(records: [ScoredRecord, ...ScoredRecord[]]): ScoredRecord {
  const [first] = records;
  const labels = records.flatMap(({ labels }) => labels);
  const expected = new Set(
    labels.flatMap(({ items, renames, hadShipped }) => {
      const presentNames = new Map(renames);
      return hadShipped ? [] : items.map((item) => presentNames.get(item) ?? item);
    }),
  );
  const presentNames = new Map(labels.flatMap(({ renames }) => renames).filter(([old]) => !expected.has(old)));
  const score = (results: (RecordResult | undefined)[]): RecordResult | undefined => {
    const answers = results.filter((result) => result?.items);
    const items = answers.flatMap((result) => result?.items ?? []).map((item) => presentNames.get(item) ?? item);
    return answers[0] ? { ...answers[0], ...overlap(new Set(items), expected) } : results.find(Boolean);
  };
  const all = (test: (record: ScoredRecord) => boolean): boolean => records.every(test);
  return {
    ...first,
    runs: first.runs.map((_, run) => score(records.map(({ runs }) => runs[run]))),
    otherRuns: first.otherRuns.map((_, run) => score(records.map(({ otherRuns }) => otherRuns[run]))),
    split: distinct(records.map(({ split }) => split))[0] ?? first.split,
    groups: Array.from(groupBy(distinct(records.flatMap(({ groups }) => groups)), foldedKey).values(), ([one]) => one),
    isWanted: records.some(({ isWanted }) => isWanted),
    isAudited: all(({ isAudited }) => isAudited),
    isClean: all(({ isClean }) => isClean),
    isSince: all(({ isSince }) => isSince),
    hasAuthored: all(({ hasAuthored }) => hasAuthored),
    labels,
  };
}

/** If either list is empty, both figures are 1 for a right answer and 0 for a wrong one. */
function overlap(answer: Set<string>, expected: Set<string>): Pick<RecordResult, 'isSolved' | 'precision' | 'recall'> {
  const hits = [...answer].filter((item) => expected.has(item)).length;
  const isSolved = hits === answer.size && hits === expected.size;
  const shareOf = ({ size }: Set<string>): number => (size > 0 ? hits / size : Number(isSolved));
  return { isSolved, precision: shareOf(answer), recall: shareOf(expected) };
}

/** Throws if `--as-of` cannot tell what one of the questions expects. */
export function requireShippingDates(questions: ScoredRecord[]): void {
  const unknown = questions.filter(({ labels }) => labels.some(({ hadShipped }) => hadShipped === undefined));
  if (unknown.length === 0) return;
  const names = listed(distinct(unknown.map(({ ids: [id = ''] }) => quoted(id))), { limit: 5 });
  const message = `\`--as-of\` cannot tell whether ${counted(unknown.length, 'record')} had shipped: ${names}. Run \`datasheet audit\`, and give each record a date.`;
  throw new DatasheetError('bad-input', message);
}
