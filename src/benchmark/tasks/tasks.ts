import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { type InternalOptions, resolveMirror, rootOf } from '../../dataset/open.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { printable } from '../../dataset/text/phrases.ts';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import type { CitedRecord } from '../audit/cited.ts';
import { LANGUAGES } from '../languages/table.ts';
import type { EnvironmentDescription } from '../run/environment.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import type { Runner } from '../run/runner.ts';
import { recordTrees } from '../verify/record-trees.ts';
import { runRecords } from '../verify/run-records.ts';
import { fixAssignment, testsAssignment } from './assignment.ts';
import { chooseRun } from './choose-run.ts';
import { chooseTasks, type TaskChoice } from './choose-tasks.ts';
import { folderName, writeRun, writeTask } from './task-folder.ts';
import { kindOfTasks, readTaskLines, saveTaskLine, type TaskKind } from './task-list.ts';

export interface TasksOptions extends TaskChoice, RunnerOptions {
  /** By default, that of the tasks that the folder has, or else `fix`. */
  kind?: TaskKind;
}

export interface TaskResult {
  id: string;
  /** `kept` is a folder that was there already. */
  status: 'written' | 'kept' | 'skipped';
  /** The folder's path within the folder of tasks. */
  folder?: string;
  environment?: EnvironmentDescription;
  /** Why the record was skipped, or what its task lacks. */
  reason?: string;
}

/** The `tasks` command: writes a folder in `typedDir` for each record, in which someone can try to solve it. */
export async function tasks(typedDir: string, rawOptions: TasksOptions & InternalOptions): Promise<TaskResult[]> {
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const root = rootOf(options);
  const dir = resolve(root, typedDir);
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new DatasheetError('in-the-way', 'This is a file. Give a folder for the tasks.', { file: typedDir });
  const lines = (await readTaskLines(dir)) ?? [];
  const kind = kindOfTasks(lines, options.kind);
  const listed = new Map(lines.map(({ task }) => [task.instance_id, task.folder]));
  const { dataset, records, statements } = await chooseTasks(options, kind);
  const oneAtATime = pLimit(1);
  const skip = ({ id }: CitedRecord, reason: string): TaskResult => ({
    id: id ?? '',
    status: 'skipped',
    reason: printable(reason),
  });

  async function handOut(runner: Runner, history: ScratchHistory, record: CitedRecord): Promise<TaskResult> {
    const id = record.id ?? '';
    const trees = await recordTrees(history, record, { allowsNoTests: kind === 'tests' });
    if ('verdict' in trees) return skip(record, trees.reason);
    const assign = kind === 'tests' ? testsAssignment : fixAssignment;
    const assignment = await assign(runner, trees, record, options.timeout, statements.get(id));
    if ('verdict' in assignment) return skip(record, assignment.reason);
    const { tree, statement, page } = assignment;
    const secrets = [root, options.mirror ?? []].flat();
    const { environment, warnings, ...run } = await chooseRun(trees, assignment, options, secrets);

    const folder = listed.get(id) ?? folderName(record.project, id);
    const path = join(dir, folder);
    const status = existsSync(path) ? 'kept' : 'written';
    if (status === 'written') {
      // The folder holds other projects' code, and held-out records too.
      if (mkdirSync(dir, { recursive: true })) writeFileSync(join(dir, '.gitignore'), '*\n');
      const [missing] = await writeTask(path, { history, base: tree, page: page(statement, run.examples) }, run);
      if (missing !== undefined) warnings.push(history.whyMissing(missing));
    } else if (environment) await writeRun(path, run);
    const line = { instance_id: id, folder, ...(kind === 'tests' && { kind }), problem_statement: statement };
    if (status === 'written' || !listed.has(id)) await oneAtATime(() => saveTaskLine(dir, line));
    return { id, status, folder, environment, reason: printable(warnings.join('; ')) || undefined };
  }

  const runner = runnerSettings(options, LANGUAGES, root);
  return runRecords(records, { task: 'tasks', config: dataset.config, options, runner, run: handOut, skip });
}
