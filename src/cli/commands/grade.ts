import { Argument, Option } from 'commander';
import type { GradeOptions } from '../../benchmark/grade/grade.ts';
import type { AnswerResult, Report } from '../../benchmark/grade/report.ts';
import { PRIVATE_FOLDERS } from '../../dataset/config/stored-files.ts';
import { counted, listed, printable } from '../../dataset/text/phrases.ts';
import { defineCommand } from '../command.ts';
import { KIND_FLAG, RUNNER_FLAGS } from '../runner-flags.ts';
import { suiteNotes, suiteTotals } from '../suite-lines.ts';

export const gradeCommand = defineCommand<GradeOptions>({
  name: 'grade',
  group: 'evidence',
  isForBenchmarks: true,
  description: "run each record's tests on a system's answer, in a sandbox",
  details:
    'With `--kind tests`, an answer adds tests. It is resolved if they pass on the fixed code and one fails on the broken code. Its result also has its coverage, and the frozen mutants that it kills.',
  argument: new Argument('<answers>', "SWE-bench's predictions, or a folder that `tasks` wrote"),
  flags: [new Option('--out <file>', 'save the report, for `score`'), KIND_FLAG, ...RUNNER_FLAGS],
  examples: [
    'datasheet grade predictions.jsonl --out report.json',
    'datasheet grade ../tasks --json',
    'datasheet grade suites.jsonl --kind tests',
  ],
  access: 'reads',
  async run(options, [answers = '']) {
    const report = await (await import('../../benchmark/grade/grade.ts')).grade(answers, options);
    const { results } = report;
    const isEmpty = results.every(({ grade }) => grade === 'skipped');
    if (isEmpty && options.json) options.onNote(NOTHING_GRADED);
    const summary = [...results.map(resultLine), '', ...totals(report), ...(isEmpty ? [NOTHING_GRADED] : [])];
    if (!isEmpty) summary.push(options.out ? `Wrote ${options.out}, for \`datasheet score\`.` : NO_REPORT);
    return { ok: !(isEmpty && options.strict), json: report, summary: summary.map(printable) };
  },
});

const NOTHING_GRADED = 'Nothing was graded: no record could be run. Each skip says why.';
const NO_REPORT = 'To score them, add `--out report.json`. The grades are kept, so that takes no second run.';

function resultLine(result: AnswerResult): string {
  const { id, grade, reason, otherTests, leftOut, discarded = [] } = result;
  const notes = [
    ...suiteNotes(result),
    otherTests?.from === 'files' && "the whole suite is too slow here, so the files of the record's tests stood in",
    leftOut && `${counted(leftOut, 'test')} left out`,
    discarded.length > 0 && `discarded its changes to ${listed(discarded, { limit: 2 })}`,
  ].filter(Boolean);
  const why = grade === 'resolved' || grade === 'empty' ? '' : `: ${reason}`;
  return `${grade.padEnd(10)}  ${id}${why}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}

function totals({ kind, results, incomplete_ids: unanswered = [] }: Report): string[] {
  const counts = (['resolved', 'unresolved', 'empty', 'error', 'skipped'] as const)
    .map((grade) => ({ grade, count: results.filter((result) => result.grade === grade).length }))
    .filter(({ grade, count }) => count > 0 || grade === 'resolved')
    .map(({ grade, count }) => (grade === 'error' ? `${count} that did not apply` : `${count} ${grade}`));
  return [
    `Of ${counted(results.length, 'answer')}: ${counts.join(', ')}.`,
    ...(kind === 'tests' ? suiteTotals(results) : []),
    unanswered.length > 0 && `${counted(unanswered.length, 'record has', 'records have')} no answer.`,
    results.some(({ output }) => output) &&
      `The output of each run is in ${PRIVATE_FOLDERS.grading}/, in a folder named for its record.`,
  ].filter((line) => typeof line === 'string');
}
