import { resolve } from 'node:path';
import { type Command, CommanderError } from 'commander';
import { onExit } from 'signal-exit';
import { asWriter } from '../dataset/storage/write/as-writer.ts';
import { refuseUnfinishedEdit } from '../dataset/storage/write/unfinished.ts';
import { printable } from '../dataset/text/phrases.ts';
import { asFailure } from './as-failure.ts';
import { detectCi } from './ci.ts';
import type { Action, SharedOptions } from './command.ts';
import { makeProgram } from './program.ts';
import { progressLine } from './progress.ts';
import { reportGithub, reportJobSummary } from './reporters/github.ts';
import { reportJson } from './reporters/json.ts';
import { reportText } from './reporters/text.ts';
import type { CommandResult } from './result.ts';
import { commitsBeingMerged, githubTokenIn, type Terminal, writeLines } from './terminal.ts';

export const EXIT_CODES = {
  0: 'The command succeeded, perhaps with warnings.',
  1: 'The dataset has an error.',
  2: 'The command could not do its job.',
};

type Callbacks = Pick<SharedOptions, 'onProgress' | 'onLines' | 'onInterrupt'>;

/** Runs one command line and returns its exit code. No other function chooses a command's exit code. */
export async function run(args: string[], terminal: Terminal): Promise<keyof typeof EXIT_CODES> {
  const progress = progressLine(terminal.stderr);
  const wantsJson = args.includes('--json');
  const textStream = wantsJson ? terminal.stderr : terminal.stdout;
  let stopWatching = (): void => {};
  const callbacks: Callbacks = {
    onProgress: progress.update,
    onLines(lines) {
      progress.clear();
      writeLines(textStream, lines.map(printable));
    },
    onInterrupt(soFar) {
      stopWatching = onExit((_, signal) => {
        if (!signal) return;
        progress.clear();
        reportText(soFar(), { ...terminal, stdout: textStream });
        if (wantsJson) reportJson(soFar(), terminal);
      });
    },
  };
  let result: CommandResult = { ok: true, summary: [] };
  try {
    const program = makeProgram(terminal, async (action, parsed) => {
      terminal.cwd = resolve(terminal.cwd, parsed.optsWithGlobals().cwd ?? '.');
      result = await runAction(action, parsed, terminal, callbacks);
    });
    await program.parseAsync(args, { from: 'user' }).finally(progress.clear);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    result = { ok: false, summary: [], failure: asFailure(error, terminal.cwd) };
  }
  stopWatching();
  await report(result, terminal, wantsJson);
  if (result.failure) return 2;
  return result.ok ? 0 : 1;
}

/** Gives a command its options, and runs it with the access that it declares. */
function runAction(action: Action, parsed: Command, terminal: Terminal, callbacks: Callbacks): Promise<CommandResult> {
  const { stdout: _, stderr, ...settings } = terminal;
  const options = {
    ...parsed.optsWithGlobals(),
    ...settings,
    ci: detectCi(terminal.env),
    merging: commitsBeingMerged(terminal.env),
    githubToken: githubTokenIn(terminal.env),
    ...callbacks,
    onNote: (note: string) => writeLines(stderr, [`note: ${printable(note)}`]),
  };
  const access = typeof action.access === 'function' ? action.access(options) : action.access;
  if (access === 'writes') return asWriter(options.cwd, options, () => action.run(options, parsed.args));
  if (access === 'reads') refuseUnfinishedEdit(options.cwd);
  return action.run(options, parsed.args);
}

async function report({ failure, ...result }: CommandResult, terminal: Terminal, wantsJson: boolean): Promise<void> {
  if (failure) {
    const { code, message, file, line } = failure;
    result.findings = [{ code, severity: 'error', message, file, line }];
  }
  (wantsJson ? reportJson : reportText)(result, terminal);
  // Print a failure as text on standard error too, so that its cause reaches the log of a script that consumes the
  // JSON.
  if (failure && wantsJson) reportText({ ok: false, findings: result.findings, summary: [] }, terminal);
  if (terminal.env.GITHUB_ACTIONS !== 'true') return;
  // GitHub Actions reads annotations from either stream. With `--json`, standard output must hold only the JSON.
  reportGithub(result, terminal, wantsJson ? terminal.stderr : terminal.stdout);
  await reportJobSummary(result, terminal);
}
