import { relative } from 'node:path';
import { type Action, defineCommand } from '../command.ts';

/** A manager runs nothing until it is set up in this clone, so this is said even when its config has not changed. */
const NEXT_STEP = {
  husky: 'So does pre-merge-commit. Commit both. If husky is not set up in this clone, run `npm install`.',
  lefthook: 'Run `lefthook install`, and commit the config.',
  'pre-commit': 'Run `pre-commit install`, and commit the config.',
};

const install: Action = {
  name: 'install',
  description: 'run `check --staged` before each commit and merge, beside any existing hook',
  examples: ['datasheet hook install'],
  access: 'none',
  async run({ cwd }) {
    const change = await (await import('../../datasheet/hook/hook.ts')).installHook(cwd);
    const summary = [
      `${relative(cwd, change.hook)} ${change.changed ? 'now' : 'already'} runs \`datasheet check --staged\`.`,
      change.manager ? NEXT_STEP[change.manager] : 'So does pre-merge-commit, for a merge without conflicts.',
    ];
    if (change.isIdle)
      summary.push(
        "This folder has no dataset, so it checks nothing yet. If yours is elsewhere, run this in the dataset's folder.",
      );
    if (change.keptAs)
      summary.push(`The hook that was there is now ${relative(cwd, change.keptAs)}, and runs after it.`);
    return { ok: true, summary, json: change };
  },
};

const uninstall: Action = {
  name: 'uninstall',
  description: 'remove the check from the hooks',
  examples: ['datasheet hook uninstall'],
  access: 'none',
  async run({ cwd }) {
    const change = await (await import('../../datasheet/hook/hook.ts')).uninstallHook(cwd);
    return {
      ok: true,
      summary: [change.changed ? 'The hook no longer checks this dataset.' : 'No hook checks this dataset.'],
      json: change,
    };
  },
};

export const hookCommand = defineCommand({
  name: 'hook',
  group: 'everyday',
  description: 'install or uninstall the git hook that blocks stale commits',
  examples: ['datasheet hook install'],
  subcommands: [install, uninstall],
});
