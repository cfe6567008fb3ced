import { relative } from 'node:path';
import { type AddCommand, examples } from '../command.ts';

export const addHook: AddCommand = (program, act) => {
  const hook = program
    .command('hook')
    .description('install or uninstall the git hook that blocks stale commits')
    .addHelpText('after', examples('datasheet hook install'));

  hook
    .command('install')
    .description('run `check --staged` before each commit, beside any existing hook')
    .addHelpText('after', examples('datasheet hook install'))
    .action(
      act(async ({ cwd }) => {
        const change = await (await import('../../setup/hook.ts')).installHook(cwd);
        const summary = [
          `${relative(cwd, change.hook)} ${change.changed ? 'now' : 'already'} runs \`datasheet check --staged\`.`,
        ];
        if (change.manager && change.changed)
          summary.push(
            change.manager === 'husky'
              ? 'Commit it, and husky runs it for everyone.'
              : 'Run `lefthook install`, and commit it.',
          );
        if (change.isIdle)
          summary.push(
            "This folder has no dataset, so it checks nothing yet. If yours is elsewhere, run this in the dataset's folder.",
          );
        if (change.keptAs)
          summary.push(`The hook that was there is now ${relative(cwd, change.keptAs)}, and runs after it.`);
        return { ok: true, summary, json: change };
      }),
    );

  hook
    .command('uninstall')
    .description('remove the check from the pre-commit hook')
    .addHelpText('after', examples('datasheet hook uninstall'))
    .action(
      act(async ({ cwd }) => {
        const change = await (await import('../../setup/hook.ts')).uninstallHook(cwd);
        return {
          ok: true,
          summary: [change.changed ? 'The hook no longer checks this dataset.' : 'No hook checks this dataset.'],
          json: change,
        };
      }),
    );
};
