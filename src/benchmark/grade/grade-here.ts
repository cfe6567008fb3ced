import type { ClusterJob, Executor } from '../run/cluster.ts';
import type { Runner } from '../run/runner.ts';
import { runRecords } from '../verify/run-records.ts';
import type { Answer, JobSettings } from './answers.ts';
import { gradeAnswer } from './grade-answer.ts';
import type { GradedWithOutputs } from './result.ts';
import type { StoredGrades } from './stored-grades.ts';
import { gradeSuite } from './suite/grade-suite.ts';

/**
 * Grades answers on this machine's cores, and passes each grade to `keep` as soon as it is known. `store` keeps the runs
 * of each record's own code.
 */
export async function gradeHere(
  answers: Answer[],
  settings: JobSettings,
  keep: (answer: Answer, graded: GradedWithOutputs) => void,
  store?: StoredGrades,
): Promise<void> {
  const byRecord = new Map(answers.map((answer) => [answer.record, answer]));
  await runRecords([...byRecord.keys()], {
    ...settings,
    task: 'grade',
    async run(runner, history, record) {
      const answer = byRecord.get(record) as Answer;
      const grade = (own: Runner): Promise<GradedWithOutputs> =>
        (answer.kind === 'tests' ? gradeSuite : gradeAnswer)(own, history, answer, settings.runner.timeout);
      keep(answer, await (store ? store.runsOf(answer).grade(runner, grade) : grade(runner)));
    },
    skip: (record, reason) => keep(byRecord.get(record) as Answer, { grade: 'skipped', reason, outputs: {} }),
  });
}

/** What a Spark executor does for `grade`: it grades one answer. The driver stores the grade and the output. */
export async function gradeOnExecutor(
  answer: Answer,
  { settings, options, runner }: ClusterJob,
  { env, githubToken, onNotice }: Executor,
): Promise<GradedWithOutputs | undefined> {
  let result: GradedWithOutputs | undefined;
  const own: JobSettings = {
    config: { ...settings, placeOf: () => ({}) },
    options: { ...options, githubToken, onProgress: ({ notice }) => notice && onNotice(notice) },
    runner: { ...runner, env },
  };
  await gradeHere([answer], own, (_, graded) => {
    result = graded;
  });
  return result;
}
