import { closeSync, createWriteStream, openSync } from 'node:fs';
import { execa } from 'execa';
import { DatasheetError } from '../text/failure.ts';
import { requireRecentGit } from './git-version.ts';

export interface GitOptions {
  cwd?: string;
  input?: string;
  /** Extra environment variables. A value of `undefined` unsets the variable. */
  env?: Record<string, string | undefined>;
  /** Stop git when it has printed no progress for this many seconds. */
  stallSeconds?: number;
}

interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/**
 * The environment for every git command. It unsets the variables that a git hook inherits, which name the user's
 * repository. They would redirect commands meant for another repository, and in a subfolder they hide where the work
 * tree starts.
 */
export const BASE_ENV = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_PREFIX: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_LITERAL_PATHSPECS: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

/**
 * Runs git and waits for it to exit. If the command fails, this returns `ok: false`. It throws only if git is absent or
 * too old.
 */
export async function tryGit(args: string[], { cwd, input = '', env, stallSeconds }: GitOptions): Promise<GitResult> {
  const child = execa('git', args, {
    cwd,
    input,
    env: { ...BASE_ENV, ...env },
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: 2 ** 31,
    reject: false,
  });
  let stalled = false;
  const giveUp = (): void => {
    stalled = true;
    child.kill();
    // git's transport helper outlives git, and would hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const watchdog = stallSeconds === undefined ? undefined : setTimeout(giveUp, stallSeconds * 1000);
  if (watchdog) child.stderr.on('data', () => watchdog.refresh());
  const { failed, code, stdout, stderr, shortMessage } = await child;
  clearTimeout(watchdog);

  if (code === 'ENOENT') throw new DatasheetError('system', 'git was not found. Install it, and put it on PATH.');
  const errorText = stalled ? `fatal: no answer for ${stallSeconds} s` : Buffer.from(stderr ?? []).toString();
  // An old git fails on an option that it lacks, sometimes silently, and a caller could take that for an answer.
  if (failed && !/not a git repository/i.test(errorText)) await requireRecentGit();
  return { ok: !failed, stdout: Buffer.from(stdout ?? []), stderr: errorText || (shortMessage ?? '') };
}

/** Runs a git command that is expected to succeed, and returns its output. Throws if it fails. */
export async function git(args: string[], options: GitOptions): Promise<Buffer> {
  const { ok, stdout, stderr } = await tryGit(args, options);
  if (!ok) throw new DatasheetError('system', `git failed: ${gitErrorLine(stderr)}`);
  return stdout;
}

/** Streams a git command's output, however large. */
export async function* streamGit(args: string[], cwd: string): AsyncIterable<Uint8Array> {
  const child = execa('git', args, { cwd, env: BASE_ENV, stdin: 'ignore', buffer: { stdout: false }, reject: false });
  try {
    yield* child.stdout;
    const { failed, stderr } = await child;
    if (failed) throw new DatasheetError('system', `git failed: ${gitErrorLine(stderr)}`);
  } finally {
    child.kill();
  }
}

/** Has git write a command's output straight to a file. Returns whether it succeeded. */
export async function saveGitOutput(args: string[], cwd: string, file: string): Promise<boolean> {
  const descriptor = openSync(file, 'w');
  try {
    // execa passes a stream that has a descriptor straight to the child, so no byte goes through this process.
    const stdout = createWriteStream('', { fd: descriptor, autoClose: false });
    return !(await execa('git', args, { cwd, env: BASE_ENV, stdin: 'ignore', stdout, reject: false })).failed;
  } finally {
    closeSync(descriptor);
  }
}

/** Turns settings into the arguments that give them to one git command. */
export function configArgs(settings: Record<string, string | number | boolean>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
}

/** Picks the line of git's stderr that says what went wrong. */
export function gitErrorLine(stderr: string): string {
  const lines = stderr.trim().split(/[\r\n]+/);
  return (lines.find((line) => /^(fatal|error):/.test(line)) ?? lines.at(-1) ?? '').replace(/^(fatal|error): /, '');
}
