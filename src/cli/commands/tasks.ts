import { join } from 'node:path';
import { Argument, Option } from 'commander';
import { describePackages } from '../../benchmark/run/environment.ts';
import type { TaskResult, TasksOptions } from '../../benchmark/tasks/tasks.ts';
import { counted } from '../../dataset/text/phrases.ts';
import { defineCommand, repeated } from '../command.ts';
import { FILTER_FLAGS } from '../filter-flags.ts';
import { KIND_FLAG, RUNNER_FLAGS } from '../runner-flags.ts';

export const tasksCommand = defineCommand<TasksOptions>({
  name: 'tasks',
  group: 'evidence',
  isForBenchmarks: true,
  description: 'write a folder for each record, in which to solve it without its fix',
  details:
    "Each folder has `TASK.md`, the broken code in `repo/`, and `run`, which runs a command on that code in the record's environment. With `--kind tests`, `repo/` has the fixed code, without the fix's tests. `tasks.jsonl` lists the folders. In a folder that exists, only `run` is renewed. `--timeout` and `--no-sandbox` also hold for `run`.",
  argument: new Argument('<dir>', 'the folder for the tasks'),
  flags: [
    new Option('--id <id>', 'take this record; may be repeated').argParser(repeated),
    KIND_FLAG,
    ...FILTER_FLAGS,
    ...RUNNER_FLAGS,
  ],
  examples: [
    'datasheet tasks ../tasks',
    'datasheet tasks ../tasks --since 2025-01-01 --json',
    'datasheet tasks ../suites --kind tests',
  ],
  access: 'reads',
  async run(options, [dir = '']) {
    const results = await (await import('../../benchmark/tasks/tasks.ts')).tasks(dir, options);
    const count = (status: string): number => results.filter((result) => result.status === status).length;
    const isEmpty = count('skipped') === results.length;
    const summary = [
      ...results.map((result) => resultLine(dir, result)),
      `Of ${counted(results.length, 'record')}: ${count('written')} written, ${count('kept')} kept, ${count('skipped')} skipped.`,
      isEmpty
        ? `No task was written: ${results.length > 0 ? 'each line says why' : 'no record matches the filters'}.`
        : `Solve each in its \`repo/\`, as its TASK.md says. Then give ${dir} to \`datasheet grade\`.`,
    ];
    return { ok: !(isEmpty && options.strict), summary, json: { results } };
  },
});

function resultLine(dir: string, { id, status, folder, environment, reason }: TaskResult): string {
  const place = folder ? ` in ${join(dir, folder)}` : '';
  const packages = environment ? ` (${environment.interpreter}, ${describePackages(environment)})` : '';
  return `${status.padEnd(7)}  ${id}${place}${packages}${reason ? `: ${reason}` : ''}`;
}
