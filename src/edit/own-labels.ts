import { figureCollector } from '../figures/figures.ts';
import { toStored } from '../ledger/counts.ts';
import { combine, only } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import { asNumber, type Entry, isFields, type Value } from '../model/record.ts';
import type { Dataset } from '../pipeline/dataset.ts';
import { withStoredLicenses } from '../pipeline/identified.ts';
import { survey } from '../pipeline/survey.ts';

/** The texts in the custom figures that only some records give. Any may be their project's name in another form. */
export async function ownLabels(dataset: Dataset, isTheirs: (entry: Entry) => boolean): Promise<Set<string>> {
  if (dataset.isUnseen || Object.keys(dataset.config.custom).length === 0) return new Set();
  try {
    const counter = await figureCollector(dataset.config, true);
    const sides = combine({ theirs: only(isTheirs, counter), others: only((entry) => !isTheirs(entry), counter) });
    const { extra } = await survey(await withStoredLicenses(dataset), { collector: sides });
    const labels = (side: typeof extra.theirs): string[] =>
      labelsIn(toStored({ ...side.figures(), splits: null, sets: {}, releases: {} }).custom ?? null);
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
