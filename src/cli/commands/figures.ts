import { defineCommand } from '../command.ts';
import { figureLines } from '../figure-lines.ts';
import { FILTER_FLAGS } from '../filter-flags.ts';

export const figuresCommand = defineCommand({
  name: 'figures',
  group: 'read',
  description: 'print every figure that a template can use',
  details: 'It checks, fetches and writes nothing.',
  flags: FILTER_FLAGS,
  examples: [
    'datasheet figures --json | jq .byLicense',
    'datasheet figures --since 2024-06-01',
    `datasheet figures --where 'verdict == "PASS" && !("large-change" in flags)'`,
  ],
  access: 'reads',
  async run(options) {
    const figures = await (await import('../../datasheet/query/figures.ts')).figures(options);
    return { ok: true, json: figures, summary: figureLines(figures) };
  },
});
