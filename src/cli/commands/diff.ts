import { Argument } from 'commander';
import { defineCommand } from '../command.ts';

export const diffCommand = defineCommand({
  name: 'diff',
  group: 'read',
  description: 'print what changed since a commit or a release, as Markdown',
  argument: new Argument('<ref>', 'a commit, a tag or a release'),
  examples: ['datasheet diff v1.0 > NOTES.md'],
  access: 'reads',
  async run(options, [ref = '']) {
    const comparison = await (await import('../../datasheet/query/diff.ts')).diff(ref, options);
    const { releaseNotes } = await import('../../datasheet/query/release-notes.ts');
    return { ok: true, json: comparison, summary: [releaseNotes(comparison).trimEnd()] };
  },
});
