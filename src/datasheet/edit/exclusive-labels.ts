import { type Dataset, withoutComparisons } from '../../dataset/open.ts';
import { combine, filterRecords } from '../../dataset/records/collector.ts';
import { type Entry, isFields, type Value } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { asNumber } from '../../dataset/text/numbers.ts';
import { figureCollector } from '../figures/collector.ts';
import { computeFigures } from '../figures/compute/compute-figures.ts';
import { toStored } from '../figures/stored-form.ts';
import { withStoredLicenses } from '../licenses/stored-licenses.ts';

/**
 * Finds the labels in the custom figures that come only from the records being taken down. Such a label may be their
 * project's name in another form, so a takedown must hide it too.
 */
export async function exclusiveLabels(dataset: Dataset, isTakenDown: (entry: Entry) => boolean): Promise<Set<string>> {
  if (dataset.isCorpusAbsent || Object.keys(dataset.config.custom).length === 0) return new Set();
  try {
    const counter = await figureCollector(dataset.config, { isSet: true });
    const sides = combine({
      theirs: filterRecords(isTakenDown, counter),
      others: filterRecords((entry) => !isTakenDown(entry), counter),
    });
    const { extra } = await computeFigures(withoutComparisons(await withStoredLicenses(dataset)), { collector: sides });
    const labels = (side: typeof extra.theirs): string[] =>
      labelsIn(toStored({ ...side.figures(), splits: null, sets: {}, overlap: {} }).custom ?? null);
    const shared = new Set(labels(extra.others));
    return new Set(labels(extra.theirs).filter((label) => !shared.has(label) && asNumber(label) === undefined));
  } catch (error) {
    // An error here must not block a takedown. The rebuild that follows reports the same error.
    if (error instanceof DatasheetError) return new Set();
    throw error;
  }
}

/** Lists the labels in stored custom figures: the value that names each row, at any depth, and each list item. */
function labelsIn(figures: Value): string[] {
  return Object.values(isFields(figures) ? figures : {}).flatMap((figure) => {
    if (Array.isArray(figure)) return figure.map(String);
    const rows = Object.entries(isFields(figure) ? figure : {}).filter(([, row]) => isFields(row));
    return rows.flatMap(([value, row]) => [value, ...labelsIn(row)]);
  });
}
