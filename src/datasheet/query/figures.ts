import { type Dataset, openDataset, requireRecords } from '../../dataset/open.ts';
import type { Figures } from '../../dataset/records/figures.ts';
import type { RecordFilter } from '../../dataset/records/record-filter.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import { countSourceOf } from '../build/counts/choose.ts';
import { type ComputedFigures, computeFigures } from '../figures/compute/compute-figures.ts';
import { withStoredLicenses } from '../licenses/stored-licenses.ts';
import { type FilterOptions, hasFilter, readFilter } from './read-filter.ts';

/** The `figures` command. Uses the lock's figures if the external corpus is absent. */
export async function figures(options: FiguresOptions & FilterOptions): Promise<Figures> {
  const dataset = await openDataset(options);
  if (!hasFilter(options)) return (await countSourceOf(dataset).figures(dataset, { onNote: options.onNote })).figures;
  return (await computeMatching(requireRecords(dataset, 'Choosing records'), options)).figures;
}

/** Computes the figures of the records that match the options' filter, or of all records if they have none. */
export async function computeMatching(
  dataset: Dataset,
  options: FilterOptions,
): Promise<ComputedFigures & { filter?: RecordFilter; hasAuthored: boolean }> {
  const whole = await computeFigures(await withStoredLicenses(dataset));
  const filter = hasFilter(options) ? await readFilter(options, whole.dataset.config, whole.figures) : undefined;
  const computed = filter ? await computeFigures(whole.dataset, { part: { filter, of: whole.figures } }) : whole;
  for (const { message } of computed.comparisons.findings) options.onNote?.(message);
  return { ...computed, filter, hasAuthored: whole.coverage.roles.has('authored') };
}
