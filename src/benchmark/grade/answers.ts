import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Dataset } from '../../dataset/open.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { type Position, showPlace } from '../../dataset/text/position.ts';
import type { CitedRecord } from '../audit/cited.ts';
import { readTaskList, treeOfWork } from '../tasks/work.ts';
import { idFinder } from '../verify/choose-records.ts';
import { recordTrees } from '../verify/record-trees.ts';
import { type RecordJob, runRecords } from '../verify/run-records.ts';
import { type Prediction, readPredictions } from './read-predictions.ts';

/** One system's answer to one record. */
export interface Answer extends Pick<Prediction, 'patch' | 'model' | 'usage'> {
  record: CitedRecord;
  /** Set if the changes in a task's folder could not be read, because its record's code cannot be had. */
  whyUnread?: string;
}

export type JobSettings = Pick<RecordJob<unknown>, 'config' | 'options' | 'runner'>;

/** Reads a file of predictions, or the work in a folder of tasks. Throws on any fault in them, before any test has run. */
export async function readAnswers(
  path: string,
  { root, source }: Dataset,
  records: CitedRecord[],
  settings: JobSettings,
): Promise<Answer[]> {
  if (!statSync(resolve(root, path), { throwIfNoEntry: false })?.isDirectory())
    return Array.from(byRecord(await readPredictions(source, path), records), ([record, given]) => ({
      record,
      ...onlyAnswer(given),
    }));

  const tasks = byRecord(await readTaskList(resolve(root, path)), records);
  return runRecords<Answer>([...tasks.keys()], {
    ...settings,
    task: 'tasks',
    // Reading the changes runs none of the project's code.
    runner: { ...settings.runner, sandbox: false },
    async run(_, history, record) {
      const trees = await recordTrees(history, record);
      if ('verdict' in trees) return { record, patch: '', whyUnread: trees.reason };
      const work = await treeOfWork(history, trees.base, tasks.get(record)?.[0].repo ?? '');
      return { record, patch: await history.exactPatch(trees.base, work) };
    },
    skip: (record, whyUnread) => ({ record, patch: '', whyUnread }),
  });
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
