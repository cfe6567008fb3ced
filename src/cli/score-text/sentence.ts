import type { Comparison, ScoreRow } from '../../benchmark/score/rows.ts';
import type { Score } from '../../benchmark/score/score.ts';
import { describeFilter } from '../../dataset/records/record-filter.ts';
import { counted, withCommas } from '../../dataset/text/phrases.ts';
import { excludesZero, intervalOf, percent, points, splitNames } from './phrases.ts';

/** Words the narrowest row for a paper. That row is the one that the options asked for. */
export function sentenceOf(score: Score): string {
  const row = score.rows.at(-1);
  if (!row || row.rate === null) return 'No record is left to score.';
  const { repeats, against, skipped } = row;
  return [
    rateSentence(score, row),
    score.lists && `Its mean precision was ${percent(row.precision)}, and its mean recall ${percent(row.recall)}.`,
    repeats &&
      `The mean rate of a run was ${percent(repeats.meanRate)}; ${withCommas(repeats.always)} were solved in every run, and ${withCommas(repeats.ever)} in at least one.`,
    skipped > 0 && `This leaves out ${counted(skipped, 'more record')} that could not be graded.`,
    against && comparisonSentence(score, row, against),
  ]
    .filter(Boolean)
    .join(' ');
}

function rateSentence(score: Score, row: ScoreRow): string {
  const { filter, splits, hasAuthored, lists } = score;
  const { title, version, snapshot, changedRelease } = score.dataset;
  const edition = [version && `version ${version}`, changedRelease && 'unreleased', snapshot && `as of ${snapshot}`]
    .filter(Boolean)
    .join(', ');
  const question = lists?.asOf ? `still had to change after ${lists.asOf}` : 'each ticket changed';
  const verb = lists ? `named exactly the ${lists.kind} that ${question} for` : 'solved';
  const records = recordsOf(score, row);
  const interval = intervalOf(row, percent);
  const scope = `${splits ? `in ${splitNames(splits.scored)}, ` : ''}${describeFilter(filter, hasAuthored) || 'of all dates'}`;
  return `On ${title}${edition && ` (${edition})`}, the system ${verb} ${withCommas(row.solved)} of the ${records} ${scope}${inMostOf(row.repeats?.runs)}: ${percent(row.rate)}${interval ? ` (${methodOf(score)}: ${interval})` : ''}.`;
}

function recordsOf({ lists, onlyMutated }: Score, { name, records }: ScoreRow): string {
  const noun = lists ? 'question' : 'record';
  if (!name.startsWith('clean')) return counted(records, noun);
  return onlyMutated ? `${counted(records, noun)} not flagged for weak tests,` : counted(records, `unflagged ${noun}`);
}

function comparisonSentence(score: Score, row: ScoreRow, against: Comparison): string {
  const { records, both, onlyThis, onlyOther, difference } = against;
  if (records === 0) return 'None of them could be compared with the other system.';
  const others = `${withCommas(both + onlyOther)}${inMostOf(score.other?.runs)}`;
  const counts =
    records === row.records
      ? `The other system solved ${others}.`
      : `Of the ${withCommas(records)} that were graded for both, it solved ${withCommas(both + onlyThis)}, and the other system ${others}.`;
  const interval = intervalOf(against, points);
  const verdict = interval
    ? ` (${methodOf(score)}: ${interval}), and the interval ${excludesZero(against) ? 'excludes' : 'includes'} zero`
    : `, with no interval, since there is only one ${score.clusteredBy.join(' or ') || 'record'}`;
  const doubt =
    excludesZero(against) && score.other?.mayBeChance
      ? ` Even so, ${withCommas(onlyThis)} solved only by this system against ${withCommas(onlyOther)} only by the other may be chance (McNemar's exact test, p > 0.05).`
      : '';
  return `${counts} The paired difference is ${points(difference)} percentage points${verdict}.${doubt}`;
}

function inMostOf(runs = 1): string {
  return runs > 1 ? `, in more than half of ${runs} runs` : '';
}

function methodOf({ clusteredBy }: Score): string {
  return clusteredBy.length > 0 ? `95% interval, clustered by ${clusteredBy.join(' or ')}` : '95% interval';
}
