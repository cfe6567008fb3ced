import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { withFolder } from '../sandbox/files.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { REFRESH, RUN_FORMAT, type RunDescription } from './run-script.ts';
import { REPO } from './work.ts';

/** The exit code of a command that a limit stopped, as with `timeout`. */
const STOPPED = 124;

/**
 * Runs a command on a task's code, with this process's standard input and output. `script` is the path of the task's
 * `run`. Returns the exit code, and a sentence for the user if a limit was met.
 */
export async function runInTask(
  script: string,
  { format, launcher, readable, hidden, env, sandbox: isSandboxed, seconds }: RunDescription,
  command: string[],
  userPath?: string,
): Promise<{ exitCode: number; notice?: string }> {
  if (format !== RUN_FORMAT) throw new DatasheetError('bad-input', `Another release wrote this script. ${REFRESH}`);
  if (command.length === 0) throw new DatasheetError('bad-usage', 'Give a command to run in repo/, as in `./run ls`.');
  const gone = [launcher[0] ?? '', ...readable].find((path) => !existsSync(path));
  if (gone !== undefined) throw new DatasheetError('system', `The environment has lost ${gone}. ${REFRESH}`);
  const task = dirname(realpathSync(script));
  const [repo, gitFolder] = [join(task, REPO), join(task, REPO, '.git')];
  if (!isFolder(repo))
    throw new DatasheetError(
      'bad-input',
      `${repo} is not a folder. Put it back, or delete ${task} and run \`datasheet tasks\` again.`,
    );

  const { exitCode, signal, exceeded, wasDiskFull } = await withFolder(realpathSync(tmpdir()), async (scratch) => {
    const sandbox = isSandboxed ? await Sandbox.open(scratch, userPath) : Sandbox.withoutIsolation();
    return sandbox.run({
      args: [...launcher, ...command],
      folder: repo,
      scratch,
      inheritsStreams: true,
      // `.git` is read-only, since a hook or a setting written there would later run outside the sandbox.
      readable: isFolder(gitFolder) ? [...readable, gitFolder] : readable,
      hidden: [...hidden, dirname(task)],
      env,
      limits: { seconds },
    });
  });
  if (exceeded === 'time')
    return {
      exitCode: STOPPED,
      notice: `The command was stopped after ${seconds} s. \`datasheet tasks --timeout\` sets that limit.`,
    };
  if (exceeded) return { exitCode: STOPPED, notice: `The command was stopped at its limit on ${exceeded}.` };
  const code = exitCode ?? 128 + constants.signals[signal ?? 'SIGKILL'];
  if (code === 128 + constants.signals.SIGXFSZ)
    return { exitCode: code, notice: "The command was stopped at its limit on a file's size." };
  return { exitCode: code, notice: wasDiskFull ? 'The disk was full while the command ran.' : undefined };
}

/** A link does not count, since it could lead the sandbox to any of the user's files. */
function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
