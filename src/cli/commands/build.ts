import { Option } from 'commander';
import type { BuildOptions, CheckOptions } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { buildSummary } from '../build-summary.ts';
import { defineCommand } from '../command.ts';
import { upgradeHooksWithNote } from '../upgrade-hooks.ts';
import { BASE_FLAG, runCheck } from './check.ts';

export const buildCommand = defineCommand<BuildOptions & CheckOptions & { check?: boolean }>({
  name: 'build',
  group: 'everyday',
  isDefault: true,
  description: 'write DATASHEET.md, ATTRIBUTION.md, the licence texts and the lock (the default)',
  details: 'A build that exits 1 or 2 has changed no output.',
  flags: [
    new Option('--force', 'take over outputs that this tool did not write, and keep each as NAME.orig'),
    new Option('--check', 'run `check` instead'),
    new Option('--staged', "with --check: read from git's index"),
    BASE_FLAG,
  ],
  examples: ['datasheet', 'datasheet build --mirror ../clones'],
  access: ({ check }) => (check ? 'reads' : 'writes'),
  async run(options) {
    if (options.check) return runCheck(options);
    if (options.staged)
      throw new DatasheetError('bad-usage', 'A build reads the work tree. Use --staged with `datasheet check`.');
    await upgradeHooksWithNote(options);
    const report = await (await import('../../datasheet/build/build.ts')).runBuild(options);
    return { ...report, summary: buildSummary(report) };
  },
});
