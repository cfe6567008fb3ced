import { figureName } from '../../../../dataset/records/figures.ts';
import { isFields } from '../../../../dataset/records/record.ts';
import { formatCompact, formatNumber, formatPercent } from '../../../figures/format-numbers.ts';
import { countsItems } from '../../../figures/rows.ts';
import { fromWords } from '../number-words.ts';

/** One number or date among the figures. */
export interface SingleFigure {
  path: string[];
  value: number | string;
  /** The rows, splits and sets that the path goes through. `figure` is the name of the list that has the row. */
  rows: { figure: string; label: string; allLabels: string[] }[];
  /** The parts of the path after the last row, such as `['tokens', 'mean']`. */
  names: string[];
  /** Whether it is a part of a row or a count that has items as well as records. */
  hasItems?: boolean;
}

/** A figure that prints as a typed number or date does. */
export interface FigureMatch extends SingleFigure {
  /** The template expression to write instead of the typed text, such as `{{records}}`. */
  template: string;
}

/** Keys that are not searched: they hold no count of today's corpus, or one that only chance would put in a page. */
const IGNORED_KEYS = 'fields byYear byField from to value page claims dataset releases'.split(' ');
/** A label that a template's path or a marker cannot hold. */
const UNWRITABLE = /[\]\n|]|--|\}\}/;

/** Lists every number and date among the figures. Those of the whole corpus come first. */
export function singleFigures({ windows, ...others }: { windows: unknown }): SingleFigure[] {
  const found: SingleFigure[] = [];
  const addRows = (figure: string, rows: [string, unknown][], at: Omit<SingleFigure, 'value'>): void => {
    const allLabels = rows.map(([label]) => label);
    for (const [label, row] of rows.filter(([each]) => !UNWRITABLE.test(each)))
      add(row, { path: [...at.path, label], rows: [...at.rows, { figure, label, allLabels }], names: [] });
  };
  const add = (value: unknown, at: Omit<SingleFigure, 'value'>): void => {
    const key = at.names.at(-1) ?? '';
    if (IGNORED_KEYS.includes(key) && at.names.at(-2) !== 'custom') return;
    const under = (name: string): typeof at => ({ ...at, path: [...at.path, name], names: [...at.names, name] });
    if (typeof value === 'number' || typeof value === 'string') found.push({ ...at, value });
    else if (Array.isArray(value)) {
      if (key !== 'windows' && key !== 'byProject') add(value.length, under('length'));
      addRows(
        key,
        value.filter(isFields).map((row) => [String(row.value), row]),
        at,
      );
    } else if (isFields(value) && at.path.length === 1 && ['splits', 'sets'].includes(key)) {
      addRows(key, Object.entries(value), at);
    } else if (isFields(value)) {
      // A row's items come before its records, since a number that equals both more likely means the items.
      const keys = Object.keys(value).sort((a, b) => Number(b.startsWith('item')) - Number(a.startsWith('item')));
      for (const name of keys) add(value[name], { ...under(name), hasItems: countsItems(value) });
    }
  };
  // `windows` goes after the other figures, because windows overlap and three of them often have the same value.
  add({ ...others, windows }, { path: [], rows: [], names: [] });
  return found.sort((a, b) => a.rows.length - b.rows.length);
}

/** Picks the figures that print as a typed number or date. */
export function equalFigures(typed: string, figures: SingleFigure[]): FigureMatch[] {
  const readings = readingsOf(typed);
  return figures.flatMap((figure) => {
    const { path, value } = figure;
    const isShare = path.at(-1) === 'share' || path.at(-1) === 'itemShare';
    if (typeof value === 'string') return value === typed ? { ...figure, template: `{{${figureName(path)}}}` } : [];
    const reading = readings.find(
      (each) => each.isShare === isShare && Math.abs(value - each.value) <= each.precision && each.printsAs(value),
    );
    if (!reading) return [];
    const name = figureName(path.at(-1) === 'share' && !figure.hasItems ? path.slice(0, -1) : path);
    return { ...figure, template: `{{${reading.expression(name)}}}` };
  });
}

/** One way to read a typed number. A figure within `precision` of `value` may print as it. */
interface Reading {
  value: number;
  precision: number;
  isShare: boolean;
  printsAs(value: number): boolean;
  expression(name: string): string;
}

function readingsOf(typed: string): Reading[] {
  const exactly = (value: number, expression: Reading['expression']): Reading[] => [
    { value, precision: 0, isShare: false, printsAs: () => true, expression },
  ];
  if (/^\p{L}/u.test(typed))
    return exactly(fromWords(typed), (name) => `words ${name}${/^\p{Lu}/u.test(typed) ? ' capital=true' : ''}`);
  if (/^\d+$/.test(typed)) return exactly(Number(typed), (name) => name);

  const digits = /\.(\d+)/.exec(typed)?.[1]?.length ?? 0;
  const option = digits > 0 ? ` digits=${digits}` : '';
  const rounded = (unit: number, print: (value: number) => string, expression: Reading['expression']): Reading => ({
    value: Number.parseFloat(typed.replaceAll(',', '')) * unit,
    precision: unit / 10 ** digits,
    isShare: unit < 1,
    printsAs: (value) => print(value).replaceAll(',', '') === typed.replace(/[ ,]/g, '').toUpperCase(),
    expression,
  });
  if (typed.endsWith('%'))
    return [
      rounded(
        0.01,
        (value) => formatPercent(value, digits),
        (name) => `percent ${name}${option}`,
      ),
    ];
  const power = 'KMB'.indexOf(typed.slice(-1).toUpperCase()) + 1;
  if (power > 0)
    return [
      rounded(
        1000 ** power,
        (value) => formatCompact(value, digits),
        (name) => `compact ${name} digits=${digits}`,
      ),
    ];

  // Many languages group thousands with a full stop or a space, so "2.145" has two readings.
  const separator = /^[1-9]\d{0,2}([,.\u00a0\u202f])\d{3}(\1\d{3})*$/.exec(typed)?.[1];
  const grouped = separator
    ? exactly(
        Number(typed.replace(/\D/g, '')),
        (name) => `number ${name}${separator === ',' ? '' : ` separator="${separator}"`}`,
      )
    : [];
  return digits > 0
    ? [
        ...grouped,
        rounded(
          1,
          (value) => formatNumber(value, digits),
          (name) => `number ${name}${option}`,
        ),
      ]
    : grouped;
}
