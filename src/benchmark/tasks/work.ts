// Reads the work that was done in a folder of tasks.

import { lstatSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { Position } from '../../dataset/text/position.ts';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import { readResult } from '../sandbox/files.ts';
import { readTaskLines, TASK_LIST } from './task-list.ts';

/** The folder, in a task's folder, that has the code. */
export const REPO = 'repo';
/** The file, in a task's folder, whose patterns name what is no work: caches, and the files that a build generated. */
export const NOT_WORK = '.not-work';

/** Lists the tasks in a folder that `datasheet tasks` wrote. Each `repo` is an absolute path. */
export async function readTaskList(dir: string): Promise<{ id: string; repo: string; position: Position }[]> {
  const lines = await readTaskLines(dir);
  if (!lines)
    throw new DatasheetError('bad-usage', 'There is no such file. Give a folder that `datasheet tasks` wrote.', {
      file: join(dir, TASK_LIST),
    });
  return lines.map(({ task, position }) => ({ id: task.instance_id, repo: resolve(dir, task.folder, REPO), position }));
}

/** Returns the id of `base`'s tree with the changes made in a task's `repo`, committed or not. A `repo` that is gone has none. */
export async function treeOfWork(history: ScratchHistory, base: string, repo: string): Promise<string> {
  if (!lstatSync(repo, { throwIfNoEntry: false })?.isDirectory()) return history.treeId(base);
  return history.withChangesIn(base, repo, readResult(join(dirname(repo), NOT_WORK)));
}
