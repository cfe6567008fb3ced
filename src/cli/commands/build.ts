import type { BuildOptions, CheckOptions } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { didYouMean, quoted } from '../../dataset/text/phrases.ts';
import { buildSummary } from '../build-summary.ts';
import { type AddCommand, examples } from '../command.ts';
import { upgradeHooksWithNote } from '../upgrade-hooks.ts';
import { runCheck } from './check.ts';

export const addBuild: AddCommand = (program, act) => {
  program
    .command('build', { isDefault: true })
    .description('write DATASHEET.md, ATTRIBUTION.md, the licence texts and the lock (the default)')
    .option('--force', 'take over outputs that this tool did not write, and keep each as NAME.orig')
    .option('--check', 'run `check` instead')
    .option('--staged', "with --check: read from git's index")
    .option('--base <ref>', 'check `appendOnly` against this commit or branch')
    .allowExcessArguments()
    .addHelpText('after', examples('datasheet', 'datasheet build --mirror ../clones'))
    .action(
      act<BuildOptions & CheckOptions & { check?: boolean }>(async (options, [word]) => {
        // `build` is the default command, so a mistyped command name arrives here as an argument.
        if (word !== undefined) {
          const names = program.commands.map((command) => command.name());
          const hint = didYouMean(word, names) || ' `datasheet --help` lists them.';
          throw new DatasheetError('bad-usage', `There is no command ${quoted(word)}.${hint}`);
        }
        if (options.check) return runCheck(options);
        if (options.staged)
          throw new DatasheetError('bad-usage', 'A build reads the work tree. Use --staged with `datasheet check`.');
        await upgradeHooksWithNote(options);
        const report = await (await import('../../datasheet/build/build.ts')).runBuild(options);
        return { ...report, summary: buildSummary(report) };
      }),
    );
};
