import { openDataset } from '../dataset/open.ts';
import { withStoredLicenses } from '../dataset/stored-licenses.ts';
import { NO_EXTRA } from '../measure/collectors.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { lockedFigures } from '../measure/from-lock.ts';
import type { Figures } from '../model/figures.ts';
import type { FiguresOptions } from '../report/api.ts';

/** The `figures` command. Uses the lock's figures if the external corpus is absent. */
export async function figures(options: FiguresOptions): Promise<Figures> {
  const dataset = await openDataset(options);
  return dataset.isCorpusAbsent
    ? lockedFigures(dataset)
    : (await computeFigures(await withStoredLicenses(dataset), NO_EXTRA)).figures;
}
