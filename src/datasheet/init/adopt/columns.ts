import type { Row } from '../../../dataset/records/figures.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { asNumber } from '../../../dataset/text/numbers.ts';
import { ranges } from '../../../dataset/text/phrases.ts';
import { formatCompact, formatNumber, formatPercent } from '../../figures/format-numbers.ts';
import { lookUp } from '../../figures/lookup.ts';
import { isNumberText, isRows } from '../../render/typed-numbers/tables.ts';

type AnyRow = Row<string | number>;

/** How to compute a typed column: the path in each row, and the options of `column` that print it. */
export interface ColumnMatch {
  path: string[];
  as?: 'compact' | 'share' | 'percent' | 'ranges';
  digits?: number;
}

/** Finds every way to get the typed `cells`, all of them, from the figures in their rows. The plainest come first. */
export function matchColumn(cells: { text: string; row: AnyRow }[], allRows: AnyRow[]): ColumnMatch[] {
  const paths = [...new Map(cells.flatMap(({ row }) => pathsIn(row)).map((path) => [path.join('\0'), path])).values()];
  const fits = (path: string[], print: (value: unknown) => string | undefined, tidy = tidyList): boolean =>
    cells.every(({ text, row }) => {
      const printed = print(lookUp(row, path, true));
      return printed !== undefined && tidy(printed) === tidy(text);
    });

  const asLists = paths.flatMap((path): ColumnMatch[] => {
    if (fits(path, printList)) return [{ path }];
    return fits(path, printRanges) ? [{ path, as: 'ranges' }] : [];
  });
  if (!cells.every(({ text }) => isNumberText(text))) return asLists;

  const digits = Math.max(...cells.map(({ text }) => /\.(\d+)/.exec(text)?.[1]?.length ?? 0));
  const isPercent = cells.some(({ text }) => text.endsWith('%'));
  const asNumbers = paths.flatMap((path) =>
    numberFormats(path, allRows, digits, isPercent)
      .filter(([, print]) =>
        fits(path, (value = 0) => (typeof value === 'number' ? print(value) : undefined), tidyNumber),
      )
      .slice(0, 1)
      .map(([as]) => ({ path, as, digits })),
  );
  return [...asNumbers, ...asLists];
}

type NumberFormat = [ColumnMatch['as'], (value: number) => string];

function numberFormats(path: string[], allRows: AnyRow[], digits: number, isPercent: boolean): NumberFormat[] {
  const percent = (value: number): string => formatPercent(value, digits);
  if (path.at(-1) === 'share') return [[undefined, percent]];
  if (!isPercent)
    return [
      [undefined, (value) => formatNumber(value, digits)],
      ['compact', (value) => formatCompact(value, digits)],
    ];
  if (path.at(-1) !== 'total') return path.at(-1) === 'records' ? [] : [['percent', percent]];
  const sum = allRows.reduce((total, row) => total + Number(lookUp(row, path, true) ?? 0), 0);
  return [['share', (value) => percent(value / sum)]];
}

/** Lists the path of each number, text and list in a row, apart from its label. */
function pathsIn(value: unknown, path: string[] = []): string[][] {
  if (isRows(value)) return value.flatMap((row) => pathsIn(row, [...path, String(row.value)]));
  if (!isFields(value)) return [path];
  // A total comes before the other statistics, which equal it in a row of one record.
  const keys = Object.keys(value).sort((a, b) => Number(b === 'total') - Number(a === 'total'));
  return keys.flatMap((key) => (key === 'value' ? [] : pathsIn(value[key], [...path, key])));
}

function printList(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  return Array.isArray(value) && printRanges(value) === undefined ? value.join(',') : undefined;
}

function printRanges(value: unknown): string | undefined {
  const numbers = Array.isArray(value) ? value.map(asNumber) : [];
  return numbers.length > 0 && numbers.every(Number.isInteger) ? ranges(numbers as number[]) : undefined;
}

function tidyList(text: string): string {
  return text
    .replaceAll('–', '-')
    .trim()
    .split(/\s*,\s*/)
    .sort()
    .join();
}

/** Makes "1,200.50 k" and "1200.5K" equal. A column may also leave its percent signs to its heading. */
function tidyNumber(text: string): string {
  return text
    .toUpperCase()
    .replace(/[\s,%]/g, '')
    .replace(/(\.\d*?)0+(?!\d)/, '$1')
    .replace(/\.(?!\d)/, '');
}
