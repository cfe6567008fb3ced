import { resolve } from 'node:path';
import { Command, CommanderError, Help } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { printable } from '../dataset/text/phrases.ts';
import { withAccess } from './access.ts';
import { asFailure } from './as-failure.ts';
import { detectCi } from './ci.ts';
import { examples, type MakeAction } from './command.ts';
import { addAudit } from './commands/audit.ts';
import { addBuild } from './commands/build.ts';
import { addCheck } from './commands/check.ts';
import { addDiff } from './commands/diff.ts';
import { addErratum } from './commands/erratum.ts';
import { addExplain } from './commands/explain.ts';
import { addFigures } from './commands/figures.ts';
import { addHook } from './commands/hook.ts';
import { addInit } from './commands/init.ts';
import { addMine } from './commands/mine.ts';
import { addRedact } from './commands/redact.ts';
import { addRelease } from './commands/release.ts';
import { addRemove } from './commands/remove.ts';
import { addScore } from './commands/score.ts';
import { addVerify } from './commands/verify.ts';
import { addWithhold } from './commands/withhold.ts';
import { ignoredFlagNotes, missingMirrorNotes } from './ignored-flags.ts';
import { commitsBeingMerged } from './merging.ts';
import { progressLine } from './progress.ts';
import { reportGithub } from './reporters/github.ts';
import { reportJobSummary } from './reporters/job-summary.ts';
import { reportJson } from './reporters/json.ts';
import { reportText } from './reporters/text.ts';
import type { CommandResult } from './result.ts';
import { githubTokenIn, type Terminal, writeLines } from './terminal.ts';

/** The commands under their headings in `--help`, with the four everyday ones first. */
const COMMAND_GROUPS = {
  'Commands:': [addInit, addBuild, addCheck, addHook],
  'Read the figures:': [addFigures, addExplain, addScore, addDiff],
  'Correct the corpus:': [addWithhold, addRemove, addRedact, addErratum],
  'Check records against their repositories:': [addAudit, addVerify],
  'Other commands:': [addMine, addRelease],
};

/** Runs one command line and returns its exit code. No other function chooses a command's exit code. */
export async function run(args: string[], terminal: Terminal): Promise<0 | 1 | 2> {
  const progress = progressLine(terminal.stderr);
  const wantsJson = args.includes('--json');
  let outcome: CommandResult = { ok: true, summary: [] };
  let mirrorNotes: string[] = [];
  const act: MakeAction =
    (job) =>
    async (...actionArgs) => {
      const command = actionArgs.at(-1) as Command;
      const options = command.optsWithGlobals();
      terminal.cwd = resolve(terminal.cwd, options.cwd ?? '.');
      writeLines(terminal.stderr, ignoredFlagNotes(command));
      mirrorNotes = missingMirrorNotes(command, terminal.cwd);
      const shared = {
        cwd: terminal.cwd,
        ci: detectCi(terminal.env),
        merging: commitsBeingMerged(terminal.env),
        onProgress: progress.update,
        githubToken: githubTokenIn(terminal.env),
        env: terminal.env,
        countOptions: terminal.countOptions,
        miningCluster: terminal.miningCluster,
        retryDelayMs: terminal.retryDelayMs,
        onNote: (note: string) => writeLines(terminal.stderr, [`note: ${printable(note)}`]),
      };
      const jobOptions = { ...(options as Parameters<typeof job>[0]), ...shared };
      outcome = await withAccess(command, shared, () => job(jobOptions, command.args));
    };

  try {
    await makeProgram(terminal, act).parseAsync(args, { from: 'user' }).finally(progress.clear);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    outcome = { ok: false, summary: [], failure: asFailure(error, terminal.cwd) };
  }
  // A command that needs the mirror has already refused a missing one, as bad usage.
  if (outcome.failure?.code !== 'bad-usage') writeLines(terminal.stderr, mirrorNotes);
  report(outcome, terminal, wantsJson);
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = terminal.env;
  if (GITHUB_ACTIONS === 'true' && GITHUB_STEP_SUMMARY && outcome.changes?.length)
    await reportJobSummary(outcome.changes, GITHUB_STEP_SUMMARY);
  if (outcome.failure) return 2;
  return outcome.ok ? 0 : 1;
}

function makeProgram({ stdout, stderr }: Terminal, act: MakeAction): Command {
  const program = new Command('datasheet')
    .description(
      "Computes a dataset's datasheet, attribution and licence texts from its corpus, and fails when they are stale.",
    )
    .version(manifest.version)
    .option('--mirror <dir>', 'read projects from local clones at DIR/OWNER/NAME[.git]')
    .option('-C, --cwd <dir>', 'run on the dataset in this folder')
    .option('--offline', 'never use the network')
    .option('--strict', 'treat warnings as errors')
    .option('--no-cache', 'neither read nor write the cache of counts')
    .option('--json', 'print one JSON value on standard output')
    .configureHelp({ showGlobalOptions: true, formatHelp: commandsBeforeOptions })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: () => {},
    })
    .exitOverride()
    .addHelpText(
      'after',
      `${examples('datasheet init', 'datasheet', 'datasheet check', 'datasheet hook install')}\n\nExit codes: 0 fine, 1 the dataset has errors, 2 the job could not be done.`,
    );
  for (const [heading, commands] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program, act);
  }
  return program.helpCommand('help [command]', "print a command's options and examples");
}

/** Commander lists the options first, but a newcomer is looking for a command. */
function commandsBeforeOptions(command: Command, helper: Help): string {
  const sections = Help.prototype.formatHelp.call(helper, command, helper).trimEnd().split('\n\n');
  const isOptions = (section: string): boolean => /^(Global )?Options:/.test(section);
  return `${[...sections.filter((section) => !isOptions(section)), ...sections.filter(isOptions)].join('\n\n')}\n`;
}

function report({ failure, ...outcome }: CommandResult, terminal: Terminal, wantsJson: boolean): void {
  if (failure) {
    const { code, message, file, line } = failure;
    outcome.findings = [{ code, severity: 'error', message, file, line }];
  }
  (wantsJson ? reportJson : reportText)(outcome, terminal);
  // Print a failure as text on standard error too, so that its cause reaches the log of a script that consumes the
  // JSON.
  if (failure && wantsJson) reportText({ ok: false, findings: outcome.findings, summary: [] }, terminal);
  // GitHub Actions reads annotations from either stream. With `--json`, standard output must hold only the JSON.
  if (terminal.env.GITHUB_ACTIONS === 'true')
    reportGithub(outcome, terminal, wantsJson ? terminal.stderr : terminal.stdout);
}
