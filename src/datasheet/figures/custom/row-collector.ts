import { mergeMaps } from '../../../dataset/records/collector.ts';
import type { CustomFigures, CustomRow, Scalar } from '../../../dataset/records/figures.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { bySize, itemPortion, portion, sum, withItemTotals, withSharedRecords } from '../rows.ts';
import type { DeferredCollector } from './deferred.ts';
import { itemsIn, withItems } from './items.ts';

interface RowState {
  records: number;
  items: number;
  /** The records and the items for which this is the first of their rows. Their sums tell how far the rows overlap. */
  firstRecords: number;
  firstItems: number;
  nested: unknown;
}

/** Makes the collector for a `by`. `labelsOf` gives the rows of a record, or of one of its items. */
export function rowCollector(
  labelsOf: (entry: Entry, position: Position, item: unknown) => Scalar[],
  nested: DeferredCollector<CustomFigures>,
  countsItems: boolean,
): DeferredCollector<CustomRow[], Map<string, RowState>> {
  return {
    start: () => new Map(),
    add(rows, entry, position, times = 1) {
      const itemsOfRow = new Map<RowState, unknown[]>();
      for (const item of itemsIn(entry)) {
        // Values are grouped as strings, so that 7 and "7" share a row.
        const labels = labelsOf(entry, position, item).map(String);
        for (const label of labels.length > 1 ? new Set(labels) : labels) {
          let row = rows.get(label);
          if (!row) {
            row = { records: 0, items: 0, firstRecords: 0, firstItems: 0, nested: nested.start() };
            rows.set(label, row);
          }
          if (itemsOfRow.size === 0) row.firstRecords += times;
          if (label === labels[0]) row.firstItems += times;
          if (!itemsOfRow.get(row)?.push(item)) itemsOfRow.set(row, [item]);
        }
      }
      for (const [row, items] of itemsOfRow) {
        row.records += times;
        row.items += times * items.length;
        nested.add(row.nested, countsItems ? withItems(entry, items) : entry, position, times);
      }
    },
    merge: (a, b) =>
      mergeMaps(a, b, (x, y) => ({
        records: x.records + y.records,
        items: x.items + y.items,
        firstRecords: x.firstRecords + y.firstRecords,
        firstItems: x.firstItems + y.firstItems,
        nested: nested.merge(x.nested, y.nested),
      })),
    finish: (states) => (scope) => {
      const allItems = Number(scope.items);
      const rows = Array.from(states, ([value, row]) => {
        const own = {
          value,
          ...portion(row.records, scope.records),
          ...(countsItems && itemPortion(row.items, allItems)),
        };
        return { ...own, ...nested.finish(row.nested)({ ...scope, ...own }) } as CustomRow;
      });
      const total = (key: 'firstRecords' | 'firstItems'): number => sum(Array.from(states.values(), (row) => row[key]));
      const ordered = withSharedRecords(rows.sort(bySize), total('firstRecords'));
      return countsItems ? withItemTotals(ordered, { all: allItems, inRows: total('firstItems') }) : ordered;
    },
  };
}
