import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readResult } from '../../sandbox/files.ts';
import type { Exit } from '../../sandbox/limited-process.ts';
import type { Sandbox, SandboxCommand } from '../../sandbox/sandbox.ts';
import type { Interpreter } from './interpreters.ts';
import { pythonScript } from './tools.ts';

interface ScriptRun extends Omit<SandboxCommand, 'args'> {
  /** The name of a file in `runner/python/`. */
  script: string;
  interpreter: Interpreter;
  /** The script's input. It also gets `result`, the path of the file to write. */
  job: object;
}

/** Runs one of this package's Python scripts in the sandbox, and returns the text of its result file. */
export async function runScript(
  sandbox: Sandbox,
  { script, interpreter, job, readable = [], path = [], ...command }: ScriptRun,
): Promise<{ result: string; exit: Exit }> {
  // The names are random, because an earlier run in this folder could have put a link at a known one.
  const [jobFile, result] = [join(command.folder, randomUUID()), join(command.folder, randomUUID())];
  writeFileSync(jobFile, JSON.stringify({ ...job, result: sandbox.pathInside(command.folder, result) }));
  const exit = await sandbox.run({
    ...command,
    args: [interpreter.executable, pythonScript(script), jobFile],
    readable: [dirname(pythonScript(script)), ...readableFor(interpreter), ...readable],
    path: [dirname(interpreter.executable), ...path],
  });
  return { result: readResult(result), exit };
}

/** All that the sandbox shows of a Python. */
export function readableFor({ executable, paths, libraries }: Interpreter): string[] {
  return [executable, ...paths, ...libraries];
}

/** Picks the line of a Python program's output that says why it stopped. */
export function lastError({ output, exitCode }: Exit): string {
  const lines = output
    .split('\n')
    .map((line) => line.replace(/^(INTERNALERROR>)?\s*(E {2,})?/, '').trim())
    .filter(Boolean);
  const error = lines.findLast((line) => /^[\w.]*(error|exception|warning|notfound)\b/i.test(line));
  return (error ?? lines.at(-1) ?? `exit code ${exitCode}`).slice(0, 300);
}
