import type { Score } from '../../benchmark/score/score.ts';
import { counted } from '../../dataset/text/phrases.ts';
import { splitNames } from './phrases.ts';

/** A note, or whatever shows that it does not apply. */
type Note = string | false | undefined;

/** Says what the tables count, and what they leave out. */
export function notesOf(score: Score): string[] {
  return [...listNotes(score), ...resultNotes(score), ...comparisonNotes(score), ...corpusNotes(score)].filter(
    (note) => typeof note === 'string',
  );
}

function listNotes({ lists }: Score): Note[] {
  if (!lists) return [];
  const { kind, asOf, shipped, shared, unlabelled } = lists;
  return [
    asOf
      ? `The question is which ${kind} still had to change after ${asOf}. ${counted(shipped, 'ticket had shipped by then, and expects', 'tickets had shipped by then, and expect')} an empty answer.`
      : `The question is which ${kind} each ticket changed, shipped or not. For what still had to change on a day, use \`--as-of\`.`,
    `A question is solved if the answer has exactly the expected ${kind}.`,
    shared > 0 &&
      `${counted(shared, 'ticket has several records, and is', 'tickets have several records, and each is')} one question.`,
    unlabelled > 0 &&
      `${counted(unlabelled, `record names no ${kind}, and is`, `records name no ${kind}, and are`)} left out.`,
  ];
}

function resultNotes({ rows, withoutResult, skipped, inErrata, splits, lists }: Score): Note[] {
  const repeats = rows[0]?.repeats;
  const noun = lists ? 'question' : 'record';
  const inSomeRun = repeats ? ' in some run' : '';
  return [
    repeats &&
      `A ${noun} counts as solved if at least ${Math.floor(repeats.runs / 2) + 1} of the ${repeats.runs} runs solved it. ${counted(repeats.unstable, `${noun} is`, `${noun}s are`)} unstable: solved in some runs, and not in others.`,
    splits &&
      splits.leftOut.length > 0 &&
      `No result is for ${splitNames(splits.leftOut)}, so only ${splitNames(splits.scored)} can be scored.`,
    skipped > 0 &&
      `${counted(skipped, 'record was', 'records were')} skipped in grading${inSomeRun}, and ${skipped === 1 ? 'is' : 'are'} left out of every rate.`,
    withoutResult === 0
      ? `Every ${skipped > 0 ? 'other ' : ''}${noun} has a result${repeats ? ' in every run' : ''}.`
      : `${counted(withoutResult, `${noun} has no result${inSomeRun}, and counts`, `${noun}s have no result${inSomeRun}, and count`)} as unsolved${repeats ? ' in that run' : ''}${lists ? ', with precision and recall 0' : ''}.`,
    inErrata > 0 &&
      `${counted(inErrata, 'result is for a record', 'results are for records')} that an erratum removed, and not counted.`,
  ];
}

function comparisonNotes({ rows, other, lists }: Score): Note[] {
  const [all] = rows;
  if (!other || !all?.against) return [];
  const noun = lists ? 'question' : 'record';
  const leftOut = all.records - all.against.records;
  return [
    "The difference is this system's rate minus the other's, in percentage points.",
    leftOut > 0 &&
      `The comparison leaves out ${counted(leftOut, noun)} that the other system's grading skipped, or in a split that it has no result for.`,
    other.withoutResult > 0 &&
      `The other system has no result${other.runs > 1 ? ' in some run' : ''} for ${counted(other.withoutResult, noun)}, which it is taken not to have solved.`,
  ];
}

function corpusNotes({
  rows,
  by = [],
  unaudited,
  onlyMutated,
  dataset,
  filter,
  hasAuthored,
  withoutAuthored,
  clusteredBy,
}: Score): Note[] {
  const hasAudit = !onlyMutated && rows.some(({ name }) => name === 'clean');
  const lacksInterval = [...rows, ...by.flatMap((group) => group.rows)]
    .flatMap((row) => [row, row.against ?? row])
    .some(({ records, low }) => records > 0 && low === null);
  return [
    !hasAudit &&
      `The corpus has not been audited, so ${onlyMutated ? `the only flag is \`weak-tests\`, which \`mutate\` looked for in ${counted(onlyMutated, 'record')}` : 'no row leaves out flagged records'}.`,
    hasAudit &&
      unaudited > 0 &&
      `${counted(unaudited, 'record is', 'records are')} not audited, and so not among the unflagged.`,
    filter.since &&
      hasAuthored &&
      withoutAuthored > 0 &&
      `Since ${filter.since}, ${counted(withoutAuthored, 'record has', 'records have')} no author date, and may have been written earlier.`,
    lacksInterval &&
      `A row ${clusteredBy.length > 0 ? `whose records are all from one ${clusteredBy.join(' or ')}` : 'of one record'} has no interval.`,
    dataset.changedRelease &&
      `The records have changed since the release ${dataset.changedRelease}, so no version is named.`,
  ];
}
