import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Dataset } from '../../dataset/open.ts';
import { mutantsFor } from '../../dataset/records/evidence.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { type Position, showPlace } from '../../dataset/text/position.ts';
import type { CitedRecord } from '../audit/cited.ts';
import { kindOfTasks, readTaskLines, type TaskKind } from '../tasks/task-list.ts';
import { testsTask } from '../tasks/tests-task.ts';
import { readTaskList, treeOfWork } from '../tasks/work.ts';
import { idFinder } from '../verify/choose-records.ts';
import { recordTrees } from '../verify/record-trees.ts';
import { type RecordJob, runRecords } from '../verify/run-records.ts';
import { type Prediction, readPredictions } from './read-predictions.ts';

/** One system's answer to one record. */
export interface Answer extends Pick<Prediction, 'patch' | 'model' | 'usage'> {
  record: CitedRecord;
  kind: TaskKind;
  /** For an answer that adds tests: the diff of each of the record's frozen mutants. Absent if it has none. */
  mutants?: string[];
  /** Set if the changes in a task's folder could not be read, because its record's code cannot be had. */
  whyUnread?: string;
}

export type JobSettings = Pick<RecordJob<unknown>, 'config' | 'options' | 'runner'>;

/** Returns the kind of a folder's tasks, and throws if another was `asked` for. A file of predictions does not say. */
export async function kindOfAnswers(path: string, asked: TaskKind | undefined): Promise<TaskKind> {
  return kindOfTasks((isFolder(path) && (await readTaskLines(path))) || [], asked);
}

/** Reads a file of predictions, or the work in a folder of tasks. Throws on any fault in them, before any test has run. */
export async function readAnswers(
  path: string,
  kind: TaskKind,
  { root, source, config }: Dataset,
  records: CitedRecord[],
  settings: JobSettings,
): Promise<Answer[]> {
  const to = (record: CitedRecord): Omit<Answer, 'patch'> => {
    const mutants = kind === 'tests' ? mutantsFor(config.evidence, record, record.role) : undefined;
    return { record, kind, mutants: mutants?.length ? mutants.map(({ diff }) => diff) : undefined };
  };
  if (!isFolder(resolve(root, path)))
    return Array.from(byRecord(await readPredictions(source, path), records), ([record, given]) => ({
      ...to(record),
      ...onlyAnswer(given),
    }));

  const tasks = byRecord(await readTaskList(resolve(root, path)), records);
  const unread = (record: CitedRecord, whyUnread: string): Answer => ({ ...to(record), patch: '', whyUnread });
  return runRecords<Answer>([...tasks.keys()], {
    ...settings,
    task: 'tasks',
    // Reading the changes runs none of the project's code.
    runner: { ...settings.runner, sandbox: false },
    async run(_, history, record) {
      const trees = await recordTrees(history, record, { allowsNoTests: kind === 'tests' });
      if ('verdict' in trees) return unread(record, trees.reason);
      const task = kind === 'tests' ? await testsTask(trees, record) : { tree: trees.base };
      if ('verdict' in task) return unread(record, task.reason);
      const work = await treeOfWork(history, task.tree, tasks.get(record)?.[0].repo ?? '');
      return { ...to(record), patch: await history.exactPatch(task.tree, work) };
    },
    skip: unread,
  });
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Groups what was given by its record, in the order of the corpus. */
function byRecord<Given extends { id: string; position: Position }>(
  given: Given[],
  records: CitedRecord[],
): Map<CitedRecord, [Given, ...Given[]]> {
  const findId = idFinder(records);
  const recordsById = groupBy(records, ({ id }) => id ?? '');
  const byId = groupBy(given, ({ id, position }) => {
    const whole = findId(id);
    if (whole === undefined) {
      const message = `No record has the id ${quoted(id)}. Check that the answers are for this dataset, and this version of it.`;
      throw new DatasheetError('bad-input', message, position);
    }
    if (new Set(recordsById.get(whole)?.map(({ digest }) => digest)).size > 1) {
      const message = `Several records have the id ${quoted(id)}, so this answer could be for any. Make the ids unique in datasheet.yaml, as in \`roles: { id: { from: [repo, id] } }\`.`;
      throw new DatasheetError('bad-input', message, position);
    }
    return whole;
  });
  return new Map(
    [...recordsById].flatMap(([id, [record]]) => (byId.has(id) ? [[record, byId.get(id) as [Given]]] : [])),
  );
}

/** A system that was restarted may give an id twice: first without a patch, and then with one. */
function onlyAnswer(given: [Prediction, ...Prediction[]]): Prediction {
  const [first = given[0], ...later] = given.filter(({ patch }) => patch !== '');
  const other = later.find(({ patch }) => patch !== first.patch);
  if (!other) return first;
  const message = `${quoted(other.id)} has another patch at ${showPlace(first.position)}. Grade one run at a time, or delete one of them.`;
  throw new DatasheetError('bad-input', message, other.position);
}
