// The entry point that a task's `run` starts, with its own path, its environment's description and the user's command.
import { runInTask } from '../benchmark/tasks/run-in-task.ts';
import { NOT_STARTED } from '../benchmark/tasks/run-script.ts';
import { asFailure } from './as-failure.ts';

export async function runInTaskMain(): Promise<void> {
  const [script = '', description = '{}', ...command] = process.argv.slice(2);
  const { exitCode, notice } = await runInTask(script, JSON.parse(description), command, process.env.PATH).catch(
    (error) => ({ exitCode: NOT_STARTED, notice: asFailure(error, '/').message }),
  );
  if (notice) process.stderr.write(`run: ${notice}\n`);
  process.exitCode = exitCode;
}
