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

/** What a task asks for: a fix of the broken code, or tests of the fixed code. */
export type TaskKind = 'fix' | 'tests';

/** A user may add fields of their own, which are kept. */
const lineSchema = z.looseObject({ instance_id: z.string().min(1), folder: z.string(), kind: z.unknown().optional() });
export type TaskLine = z.infer<typeof lineSchema>;

interface PlacedLine {
  task: TaskLine;
  position: Position;
}

/** Returns undefined if the folder has no list. */
export async function readTaskLines(dir: string): Promise<PlacedLine[] | undefined> {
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

/**
 * Returns the kind of the tasks in a list or, if it has none, the kind that was `asked` for. Throws if they differ, since
 * an answer of one kind means nothing as the other, and each kind of task gives away the other's answer.
 */
export function kindOfTasks(lines: PlacedLine[], asked: TaskKind | undefined): TaskKind {
  const kindOf = (line: PlacedLine | undefined): TaskKind => (line?.task.kind === 'tests' ? 'tests' : 'fix');
  const kind = asked ?? kindOf(lines[0]);
  const other = lines.find((line) => kindOf(line) !== kind);
  if (!other) return kind;
  const remedy = asked ? 'Leave out `--kind`, or give another folder.' : 'Keep each kind in a folder of its own.';
  const message = `This task is of the kind \`${kindOf(other)}\`, not \`${kind}\`. ${remedy}`;
  throw new DatasheetError('bad-usage', message, other.position);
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
