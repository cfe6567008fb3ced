import { DatasheetError } from '../../dataset/text/failure.ts';
import { listQuestions, requireShippingDates } from './list-questions.ts';
import { requireOneProjectForEach, type ScoredRecord } from './match-results.ts';
import type { Results } from './read-results.ts';
import type { Runs } from './repeats.ts';
import type { Systems } from './systems.ts';

interface Chosen {
  /** The records that meet `--where`, in the splits that are scored. A ticket that projects share is one of them. */
  records: ScoredRecord[];
  /** The splits that the system has a result for. */
  scoredSplits: Set<string>;
  /** How many more records there would be, had they paths or a project to score a list against. */
  unlabelled: number;
}

/** Chooses the records to score, out of all that the corpus has. */
export function chooseRecords(all: ScoredRecord[], systems: Systems): Chosen {
  const { lists } = systems;
  const questions = lists ? listQuestions(all) : all;
  if (lists && questions.length === 0) {
    const message = `These results list ${lists}, but no record has any to score them against. Set \`roles.${lists === 'paths' ? 'paths' : 'project'}\` in datasheet.yaml.`;
    throw new DatasheetError('bad-config', message, { file: systems.runs[0]?.file });
  }
  const splitsWithResult = (system: 'runs' | 'otherRuns'): Set<string> =>
    new Set(
      systems[system].flatMap(({ file }, run) => {
        const answered = questions.filter((question) => question[system][run]);
        if (answered.length > 0) return answered.map(({ split }) => split);
        const message = `No result is for a record of the corpus${lists ? ` that has ${lists}` : ''}. Check that the results are for this dataset.`;
        throw new DatasheetError('bad-input', message, { file });
      }),
    );
  const [scoredSplits, otherSplits] = [splitsWithResult('runs'), splitsWithResult('otherRuns')];
  if (systems.otherRuns[0] && ![...otherSplits].some((split) => scoredSplits.has(split))) {
    const message = "These results are for other splits than the first system's, so there is nothing to compare.";
    throw new DatasheetError('bad-input', message, { file: systems.otherRuns[0].file });
  }

  const isChosen = ({ isWanted, split }: ScoredRecord): boolean => isWanted && scoredSplits.has(split);
  const records = questions.filter(isChosen);
  requireOneProjectForEach(records);
  requireShippingDates(records);
  // In a corpus that names no tests at all, the lack of them says nothing of a record.
  const namesTests = all.some(({ hasTests }) => hasTests);
  const resultsOf = (record: ScoredRecord, results: Runs, runs: Results[]): Runs =>
    namesTests ? skippingUntested(record, results, runs) : results;
  return {
    records: records.map((record) => ({
      ...record,
      runs: resultsOf(record, record.runs, systems.runs),
      // A split that the other system was not run on is no part of the comparison.
      otherRuns: otherSplits.has(record.split) ? resultsOf(record, record.otherRuns, systems.otherRuns) : [],
    })),
    scoredSplits,
    unlabelled: lists ? all.filter((record) => isChosen(record) && record.labels.length === 0).length : 0,
  };
}

/** `tasks` hands out no fix for a record without tests, so a report of fixes lacks it through no fault of the system. */
function skippingUntested({ hasTests, ids: [id = ''] }: ScoredRecord, results: Runs, runs: Results[]): Runs {
  return runs.map(({ file, answers }, run) =>
    results[run] || hasTests || answers !== 'fixes'
      ? results[run]
      : { id, isSolved: undefined, isSkipped: true, position: { file, line: 1 } },
  );
}
