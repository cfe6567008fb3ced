import type { Dataset } from '../dataset/open.ts';
import { withStoredLicenses } from '../dataset/stored-licenses.ts';
import { figureCollector } from '../figures/collector.ts';
import { toStored } from '../figures/stored-form.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { combine, filterRecords } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import { asNumber, type Entry, isFields, type Value } from '../model/record.ts';

/** The texts in the custom figures that only some records give. Any may be their project's name in another form. */
export async function ownLabels(dataset: Dataset, isTheirs: (entry: Entry) => boolean): Promise<Set<string>> {
  if (dataset.isCorpusAbsent || Object.keys(dataset.config.custom).length === 0) return new Set();
  try {
    const counter = await figureCollector(dataset.config, { isSet: true });
    const sides = combine({
      theirs: filterRecords(isTheirs, counter),
      others: filterRecords((entry) => !isTheirs(entry), counter),
    });
    const { extra } = await computeFigures(await withStoredLicenses(dataset), { collector: sides });
    const labels = (side: typeof extra.theirs): string[] =>
      labelsIn(toStored({ ...side.figures(), splits: null, sets: {} }).custom ?? null);
    const shared = new Set(labels(extra.others));
    return new Set(labels(extra.theirs).filter((label) => !shared.has(label) && asNumber(label) === undefined));
  } catch (error) {
    // Nothing blocks a takedown, and the rebuild after it reports the same fault.
    if (error instanceof DatasheetError) return new Set();
    throw error;
  }
}

/** The rows' values, and the items of lists. */
function labelsIn(figures: Value): string[] {
  return Object.values(isFields(figures) ? figures : {}).flatMap((figure) => {
    if (Array.isArray(figure)) return figure.map(String);
    const rows = Object.entries(isFields(figure) ? figure : {}).filter(([, row]) => isFields(row));
    return rows.flatMap(([value, row]) => [value, ...labelsIn(row)]);
  });
}
