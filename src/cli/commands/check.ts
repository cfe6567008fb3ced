import type { CheckOptions } from '../../dataset/report/api.ts';
import { counted, headline } from '../../dataset/text/phrases.ts';
import { problemCount } from '../build-summary.ts';
import { type AddCommand, examples } from '../command.ts';
import type { CommandResult } from '../result.ts';
import type { Terminal } from '../terminal.ts';
import { type NoteOptions, upgradeHooksWithNote } from '../upgrade-hooks.ts';

export const addCheck: AddCommand = (program, act) => {
  program
    .command('check')
    .description('fail if a build would change anything (offline; changes no file)')
    .option('--staged', "read from git's index, as the next commit would")
    .option('--base <ref>', 'check `appendOnly` against this commit or branch')
    .addHelpText('after', examples('datasheet check', 'datasheet check --staged --json'))
    .action(act(runCheck));
};

type Options = CheckOptions & NoteOptions & { env?: Terminal['env'] };

export async function runCheck(options: Options): Promise<CommandResult> {
  const report = await (await import('../../datasheet/check/check.ts')).check(options);
  // git sets this variable for a hook.
  if (options.staged && options.env?.GIT_INDEX_FILE) await upgradeHooksWithNote(options, true);
  if (!report.ok) return { ...report, summary: [`The check failed: ${problemCount(report)}.`] };
  const warnings = report.findings.length;
  const status = warnings > 0 ? `Passed with ${counted(warnings, 'warning')}` : 'Up to date';
  return { ...report, summary: [`${status}: ${headline(report.figures)}.`] };
}
