import { type AddCommand, examples } from '../command.ts';

export const addDiff: AddCommand = (program, act) => {
  program
    .command('diff')
    .description('print what changed since a commit or a release, as Markdown')
    .argument('<ref>', 'a commit, a tag or a release')
    .addHelpText('after', examples('datasheet diff v1.0 > NOTES.md'))
    .action(
      act(async (options, [ref = '']) => {
        const comparison = await (await import('../../datasheet/query/diff.ts')).diff(ref, options);
        const { releaseNotes } = await import('../../datasheet/query/release-notes.ts');
        return { ok: true, json: comparison, summary: [releaseNotes(comparison).trimEnd()] };
      }),
    );
};
