import { Option } from 'commander';
import type { CheckOptions } from '../../dataset/report/api.ts';
import { counted, headline, shellWord } from '../../dataset/text/phrases.ts';
import { problemCount } from '../build-summary.ts';
import { defineCommand, type SharedOptions } from '../command.ts';
import type { CommandResult } from '../result.ts';
import { upgradeHooksWithNote } from '../upgrade-hooks.ts';

export const BASE_FLAG = new Option('--base <ref>', 'check `appendOnly` against this commit or branch');

export const checkCommand = defineCommand({
  name: 'check',
  group: 'everyday',
  description: 'fail if a build would change anything (offline; changes no file)',
  flags: [new Option('--staged', "read from git's index, as the next commit would"), BASE_FLAG],
  examples: ['datasheet check', 'datasheet check --staged --json'],
  access: 'reads',
  run: runCheck,
});

export async function runCheck(options: CheckOptions & SharedOptions): Promise<CommandResult> {
  const report = await (await import('../../datasheet/check/check.ts')).check(options);
  // git sets this variable for a hook.
  if (options.staged && options.env.GIT_INDEX_FILE) await upgradeHooksWithNote(options, true);
  const fullReport = `datasheet check${options.staged ? ' --staged' : ''}${options.base ? ` --base ${shellWord(options.base)}` : ''} --json`;
  if (!report.ok) return { ...report, fullReport, summary: [`The check failed: ${problemCount(report)}.`] };
  const warnings = report.findings.length;
  const status = warnings > 0 ? `Passed with ${counted(warnings, 'warning')}` : 'Up to date';
  return { ...report, fullReport, summary: [`${status}: ${headline(report.figures)}.`] };
}
