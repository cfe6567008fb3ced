// Runs installers outside the sandbox. None is ever asked to run a package's code.

import { execa } from 'execa';
import type { RunnerSettings } from '../../run/settings.ts';
import { MachineError, MissingTool } from './errors.ts';
import { FULL_DISK } from './machine-causes.ts';

export interface Tool {
  name: string;
  /** The program and its first arguments. By default, `name` is looked up in PATH. */
  command?: [program: string, ...args: string[]];
  /** A sentence for a user who lacks the tool, without its full stop. */
  howToGet: string;
}

export interface ToolOptions {
  /** All of the tool's environment variables. */
  env: RunnerSettings['env'];
  /** By default `/`, where no project's settings file is found. */
  cwd?: string;
  input?: string;
}

export interface ToolResult {
  ok: boolean;
  stdout: string;
  /** What the tool said of its failure, on one line. */
  error: string;
}

export async function runTool(
  { name, command: [program, ...first] = [name], howToGet }: Tool,
  args: string[],
  { env, cwd = '/', input = '' }: ToolOptions,
): Promise<ToolResult> {
  const { failed, code, exitCode, signal, stdout, stderr } = await execa(program, [...first, ...args], {
    cwd,
    env: { ...env, NO_COLOR: '1' },
    extendEnv: false,
    input,
    reject: false,
  });
  if (code === 'ENOENT') throw new MissingTool(`${name} is not installed. ${howToGet}`);
  // The error may be committed in verdicts.jsonl, and a mirror's address may hold a login.
  const said = (stderr || stdout || '')
    .replace(/(?<=:\/\/)[^\s/]*@/g, '')
    .replace(/[\s×╰─▶│├]+/g, ' ')
    .trim();
  const error = said.slice(0, 400) || `it ended with ${signal ?? code ?? `exit code ${exitCode}`}`;
  if (failed && (signal || FULL_DISK.test(said))) throw new MachineError(`${name} was stopped (${error})`);
  return { ok: !failed, stdout: stdout ?? '', error };
}
