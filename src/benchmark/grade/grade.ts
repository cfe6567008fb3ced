import { type InternalOptions, resolveMirror, rootOf } from '../../dataset/open.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { counted, printable } from '../../dataset/text/phrases.ts';
import { LANGUAGES } from '../languages/table.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import { runnableRecords } from '../verify/choose-records.ts';
import { runRecords } from '../verify/run-records.ts';
import { type Answer, readAnswers } from './answers.ts';
import { gradeAnswer } from './grade-answer.ts';
import { type Report, reportOf, resultOf } from './report.ts';
import { reportWriter } from './report-file.ts';
import { type StoredGrade, StoredGrades } from './stored-grades.ts';

export interface GradeOptions extends BuildOptions, RunnerOptions {
  /** The file to save the report in. */
  out?: string;
  onNote?(note: string): void;
}

/** The `grade` command: runs each record's tests on its answer. `path` is a file of predictions, or a folder of tasks. */
export async function grade(path: string, rawOptions: GradeOptions & InternalOptions): Promise<Report> {
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const root = rootOf(options);
  const { dataset, records } = await runnableRecords(options, 'grade');
  const writeReport = reportWriter(root, options.out);
  const settings = { config: dataset.config, options, runner: runnerSettings(options, LANGUAGES, root) };
  const answers = await readAnswers(path, dataset, records, settings);

  const store = new StoredGrades(root, settings.runner);
  const grades = new Map<Answer, StoredGrade>();
  let reused = 0;
  for (const answer of answers) {
    const stored = options.cache === false ? undefined : store.find(answer);
    const known = stored ?? gradeWithoutTests(answer);
    if (known) grades.set(answer, known);
    if (stored) reused++;
  }
  if (reused > 0)
    options.onNote?.(
      `${counted(reused, 'answer was', 'answers were')} graded earlier. \`--no-cache\` grades all again.`,
    );

  const waiting = new Map(answers.filter((answer) => !grades.has(answer)).map((answer) => [answer.record, answer]));
  if (waiting.size > 0) {
    await runRecords([...waiting.keys()], {
      ...settings,
      task: 'grade',
      async run(runner, history, record) {
        const answer = waiting.get(record) as Answer;
        grades.set(
          answer,
          store.save(answer, await gradeAnswer(runner, history, record, answer.patch, options.timeout)),
        );
      },
      skip: (record, reason) => void grades.set(waiting.get(record) as Answer, { grade: 'skipped', reason }),
    });
  }

  const results = answers.map((answer) => {
    const graded = grades.get(answer) as StoredGrade;
    return resultOf(answer, { ...graded, reason: printable(graded.reason) });
  });
  const report = reportOf(records, results);
  writeReport(report);
  return report;
}

function gradeWithoutTests({ patch, whyUnread }: Answer): StoredGrade | undefined {
  if (whyUnread !== undefined) return { grade: 'skipped', reason: whyUnread };
  return patch === '' ? { grade: 'empty', reason: 'it changes nothing' } : undefined;
}
