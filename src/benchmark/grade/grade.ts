import { resolve } from 'node:path';
import { type InternalOptions, resolveMirror, rootOf } from '../../dataset/open.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { memoized } from '../../dataset/storage/cache/memoized.ts';
import { counted, printable } from '../../dataset/text/phrases.ts';
import { LANGUAGES } from '../languages/table.ts';
import { clusterJob, type TestCluster } from '../run/cluster.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import type { TaskKind } from '../tasks/task-list.ts';
import { runnableRecords } from '../verify/choose-records.ts';
import { type Answer, type JobSettings, kindOfAnswers, readAnswers } from './answers.ts';
import { gradeHere } from './grade-here.ts';
import { type Report, reportOf, resultOf } from './report.ts';
import { reportWriter } from './report-file.ts';
import type { GradedWithOutputs } from './result.ts';
import { type StoredGrade, StoredGrades } from './stored-grades.ts';

export interface GradeOptions extends BuildOptions, RunnerOptions {
  /** The file to save the report in. */
  out?: string;
  /** By default, that of a folder's tasks, or else `fix`. */
  kind?: TaskKind;
  testCluster?: TestCluster;
  onNote?(note: string): void;
}

/** The `grade` command: runs each record's tests on its answer, or the answer's tests on the record's code. `path` is a file of predictions, or a folder of tasks. */
export async function grade(path: string, rawOptions: GradeOptions & InternalOptions): Promise<Report> {
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const root = rootOf(options);
  const kind = await kindOfAnswers(resolve(root, path), options.kind);
  const { dataset, records } = await runnableRecords(options, 'grade', [], { allowsNoTests: kind === 'tests' });
  const writeReport = reportWriter(root, options.out);
  const settings = { config: dataset.config, options, runner: runnerSettings(options, LANGUAGES, root) };
  const answers = await readAnswers(path, kind, dataset, records, settings);

  const store = new StoredGrades(root, settings.runner, { reads: options.cache !== false });
  const grades = new Map<Answer, StoredGrade>();
  let reused = 0;
  for (const answer of answers) {
    const stored = store.find(answer);
    const known = stored ?? gradeWithoutTests(answer);
    if (known) grades.set(answer, known);
    if (stored) reused++;
  }
  if (reused > 0)
    options.onNote?.(
      `${counted(reused, 'answer was', 'answers were')} graded earlier. \`--no-cache\` grades all again.`,
    );

  const waiting = answers.filter((answer) => !grades.has(answer));
  const keep = (answer: Answer, graded: GradedWithOutputs): void => void grades.set(answer, store.save(answer, graded));
  if (waiting.length > 0)
    await (options.testCluster
      ? gradeOnCluster(options.testCluster, waiting, settings, keep)
      : gradeHere(waiting, settings, keep, store));

  const results = answers.map((answer) => {
    const graded = grades.get(answer) as StoredGrade;
    return resultOf(answer, { ...graded, reason: printable(graded.reason) });
  });
  const report = reportOf(records, results, kind);
  writeReport(report);
  return report;
}

async function gradeOnCluster(
  cluster: TestCluster,
  answers: Answer[],
  { config, options, runner }: JobSettings,
  keep: (answer: Answer, graded: GradedWithOutputs) => void,
): Promise<void> {
  let done = 0;
  const report = (notice?: string): void =>
    options.onProgress?.({ task: 'grade', done, total: answers.length, notice });
  const noticeOnce = memoized(report, String);
  const tasks = answers.map(({ record, patch, kind, mutants }) => ({ record, patch, kind, mutants }));
  for await (const [, reply] of cluster<Answer, GradedWithOutputs>(
    'grade',
    clusterJob(config, options, runner),
    tasks,
  )) {
    const answer = answers[done++] as Answer;
    keep(answer, 'failure' in reply ? { grade: 'skipped', reason: reply.failure, outputs: {} } : reply.result);
    for (const notice of 'notices' in reply ? reply.notices : []) noticeOnce(notice);
    report();
  }
}

function gradeWithoutTests({ patch, whyUnread }: Answer): StoredGrade | undefined {
  if (whyUnread !== undefined) return { grade: 'skipped', reason: whyUnread };
  return patch === '' ? { grade: 'empty', reason: 'it changes nothing' } : undefined;
}
