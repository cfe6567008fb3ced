// Reads and writes `tasks.jsonl`, which says which record each task's folder is for.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { decode, withLf } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { sortedBy } from '../../dataset/text/order.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';

export const TASK_LIST = 'tasks.jsonl';

/** A user may add fields of their own, which are kept. */
const lineSchema = z.looseObject({ instance_id: z.string().min(1), folder: z.string() });
export type TaskLine = z.infer<typeof lineSchema>;

/** Returns undefined if the folder has no list. */
export async function readTaskLines(dir: string): Promise<{ task: TaskLine; position: Position }[] | undefined> {
  const file = join(dir, TASK_LIST);
  if (!existsSync(file)) return undefined;
  const lines = withLf(decode(await readFile(file), { file })).split('\n');
  return lines.flatMap((text, index) => {
    if (text.trim() === '') return [];
    const position = { file, line: index + 1 };
    const refusal = (fault: string): DatasheetError =>
      new DatasheetError(
        'bad-input',
        `${fault} Delete the line, and run \`datasheet tasks\` to write it again.`,
        position,
      );
    const task = lineSchema.safeParse(parseStored(text)).data;
    if (!task) throw refusal('This line is not a JSON object with the texts `instance_id` and `folder`.');
    if (escapesFolder(task.folder))
      throw refusal(`The folder ${quoted(task.folder)} is not a path inside this file's folder.`);
    return { task, position };
  });
}

/** Puts a task's line in the list, which is in the order of the ids. Every other line is kept. */
export async function saveTaskLine(dir: string, line: TaskLine): Promise<void> {
  const tasks = ((await readTaskLines(dir)) ?? []).map(({ task }) => task);
  const earlier = tasks.find(({ instance_id }) => instance_id === line.instance_id);
  if (earlier) Object.assign(earlier, line);
  else tasks.push(line);
  const lines = sortedBy(tasks, ({ instance_id }) => instance_id).map((task) => `${JSON.stringify(task)}\n`);
  await writeFiles(dir, [{ file: TASK_LIST, content: lines.join('') }]);
}
