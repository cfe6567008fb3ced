import { resolve } from 'node:path';
import type { FiguresOptions } from '../model/api.ts';
import type { Figures } from '../model/figures.ts';
import { workTree } from '../source/work-tree.ts';
import { openDataset } from './dataset.ts';
import { lockedFigures } from './external.ts';
import { withStoredLicenses } from './identified.ts';
import { NO_ERRAND } from './recipes.ts';
import { survey } from './survey.ts';

export async function figures(options: FiguresOptions): Promise<Figures> {
  const dataset = await openDataset(workTree(resolve(options.cwd ?? '.')), options);
  return dataset.isUnseen
    ? lockedFigures(dataset)
    : (await survey(await withStoredLicenses(dataset), NO_ERRAND)).figures;
}
