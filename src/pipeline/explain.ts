import { resolve } from 'node:path';
import { DEFINITIONS } from '../figures/definitions.ts';
import { maskAddresses } from '../model/addresses.ts';
import type { FiguresOptions } from '../model/api.ts';
import { combine, gather } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Figures, figureName, figurePath } from '../model/figures.ts';
import { LookupFault, lookUp } from '../model/lookup.ts';
import { withCommas } from '../model/phrases.ts';
import type { Position } from '../model/position.ts';
import { workTree } from '../source/work-tree.ts';
import { tally } from '../tally/tally.ts';
import { openDataset, survey } from './survey.ts';

export interface Explanation {
  figure: string;
  value: unknown;
  definition: string;
  /** For a figure about addresses, each also has the `fields` that hold one. */
  records: (Position & { id: string | null; fields?: string[] })[];
}

/** A figure's definition, its denominator and the records behind it. */
export async function explain(name: string, options: FiguresOptions = {}): Promise<Explanation> {
  const dataset = await openDataset(workTree(resolve(options.cwd ?? '.')), options.onProgress);
  const { figures, duplicates } = await survey(dataset, combine({}));
  const path = figurePath(name);
  const value = valueAt(figures, path);
  const [head, ...rest] = path as [keyof Figures, ...string[]];
  const { text, covers } = DEFINITIONS[head](rest, figures, duplicates);

  const behind = gather((entry, position) => {
    const covered = covers(entry, position);
    const id = entry.role.id === undefined ? null : maskAddresses(entry.role.id);
    if (typeof covered === 'boolean') return covered ? { id, ...position } : undefined;
    return covered.length > 0 ? { id, ...position, fields: covered.map(maskAddresses) } : undefined;
  });
  const denominator =
    value === null
      ? 'It has no value here: no record has the role that it needs.'
      : `The denominator of any share is all ${withCommas(figures.records)} records.`;
  return {
    figure: figureName(path),
    value,
    definition: `${text} ${denominator}`,
    records: (await tally(dataset, behind)).result,
  };
}

function valueAt(figures: Figures, path: string[]): unknown {
  try {
    return lookUp(figures, path, false);
  } catch (error) {
    if (!(error instanceof LookupFault)) throw error;
    throw new DatasheetError('bad-usage', `${error.message} \`datasheet figures\` shows them all.`);
  }
}
