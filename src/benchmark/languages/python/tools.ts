// Runs uv and micromamba, outside the sandbox. Neither is ever asked to run a package's code.

import { join } from 'node:path';
import { execa } from 'execa';
import { languageCache } from '../../../dataset/storage/cache/folders.ts';
import { packageRoot } from '../../../dataset/storage/package-root.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { FULL_DISK } from './failure-outcome.ts';

/** Thrown when an environment cannot be built. The message says why, in words that can follow "because". */
export class EnvironmentError extends Error {}

/** Thrown when the cause is this machine's, such as a full disk, and not the project's. */
export class MachineError extends EnvironmentError {}

/** Thrown when a program that building an environment needs is not installed. The message says how to get it. */
export class MissingTool extends MachineError {}

/** Thrown when something is not in the cache, and the run may install nothing. */
export class NotCached extends EnvironmentError {
  override readonly message = 'nothing suitable is in the cache, and this run installs nothing';
}

export interface ToolResult {
  ok: boolean;
  stdout: string;
  /** What the tool said of its failure, on one line. */
  error: string;
}

const HOW_TO_GET = {
  uv: 'Install it with `pipx install uv`, or see https://docs.astral.sh/uv/',
  micromamba: 'See https://mamba.readthedocs.io/',
};

/** Returns a path in the cache of everything that is installed for Python. */
export function pythonCache(...parts: string[]): string {
  return join(languageCache('python'), ...parts);
}

/** Returns the path of one of this package's Python scripts. */
export function pythonScript(name: string): string {
  return join(packageRoot(), 'runner', 'python', name);
}

export async function runTool(
  tool: keyof typeof HOW_TO_GET,
  args: string[],
  env: RunnerSettings['env'],
  input = '',
): Promise<ToolResult> {
  // In `/`, no project's settings file is found.
  const { failed, code, exitCode, signal, stdout, stderr } = await execa(tool, args, {
    cwd: '/',
    env: { ...env, NO_COLOR: '1' },
    extendEnv: false,
    input,
    reject: false,
  });
  if (code === 'ENOENT') throw new MissingTool(`${tool} is not installed. ${HOW_TO_GET[tool]}`);
  // The error may be committed in verdicts.jsonl, and a mirror's address may hold a login.
  const said = (stderr || stdout || '')
    .replace(/(?<=:\/\/)[^\s/]*@/g, '')
    .replace(/[\s×╰─▶│├]+/g, ' ')
    .trim();
  const error = said.slice(0, 400) || `it ended with ${signal ?? code ?? `exit code ${exitCode}`}`;
  if (failed && (signal || FULL_DISK.test(said))) throw new MachineError(`${tool} was stopped (${error})`);
  return { ok: !failed, stdout: stdout ?? '', error };
}

/** Runs uv without any of the user's settings, since it is given every package that it needs from this machine. */
export function runLocalUv(args: string[], { PATH }: RunnerSettings['env'], input?: string): Promise<ToolResult> {
  const env = { PATH, UV_CACHE_DIR: pythonCache('uv'), UV_NO_WRAP: '1', UV_HTTP_TIMEOUT: '3600', NO_PROXY: '*' };
  return runTool('uv', ['--no-config', '--no-python-downloads', '--quiet', ...args], env, input);
}
