import { isFields } from '../dataset/records/record.ts';
import { counted, printable } from '../dataset/text/phrases.ts';
import { formatNumber, formatPercent } from '../datasheet/figures/format-numbers.ts';
import { countsItems } from '../datasheet/figures/rows.ts';

const MAX_ROWS = 30;

/** Formats figures as two columns, name and value, with each figure's parts indented under it. */
export function figureLines(figures: object): string[] {
  const rows = Object.entries(figures).flatMap(([name, value]) => outline(name, value, ''));
  const width = Math.min(44, Math.max(...rows.map(([name]) => name.length)));
  return rows.map(([name, value]) => printable(`${name.padEnd(width)}  ${value}`).trimEnd());
}

/** Returns the [name, value] rows for one figure. A count of records and its share go on one row, as "12 (3.4%)". */
function outline(name: string, value: unknown, indent: string): [string, string][] {
  const inner = `${indent}  `;
  if (Array.isArray(value) && value.every(isFields)) {
    const rows = value
      .slice(0, MAX_ROWS)
      .flatMap((row) =>
        outline(
          String(row.value),
          Object.fromEntries(Object.entries(row).filter(([key]) => !['from', 'to', 'types'].includes(key))),
          inner,
        ),
      );
    const more: [string, string][] =
      value.length > MAX_ROWS ? [[`${inner}… ${formatNumber(value.length - MAX_ROWS)} more in --json`, '']] : [];
    return [[indent + name, value.length === 0 ? 'none' : ''], ...rows, ...more];
  }
  if (Array.isArray(value)) return [[indent + name, value.join(', ')]];
  if (!isFields(value)) {
    const isCount = typeof value === 'number' && !/\b(from|to|value)$/.test(name);
    return [[indent + name, isCount ? formatNumber(value, Number.isInteger(value) ? 0 : 3) : String(value ?? 'none')]];
  }
  const { records, share, value: _, ...rest } = value;
  if (Object.keys(value).length === 0) return [[indent + name, 'none']];
  const parts = (members: object): [string, string][] =>
    Object.entries(members).flatMap(([key, item]) => outline(key, item, inner));
  if (typeof records !== 'number' || typeof share !== 'number') return [[indent + name, ''], ...parts(value)];
  if (!countsItems(value))
    return [[indent + name, `${formatNumber(records)} (${formatPercent(share, 1)})`], ...parts(rest)];
  const { items: _items, itemShare: _itemShare, ...nested } = rest;
  const ofItems = `${counted(value.items, 'item')} (${formatPercent(value.itemShare, 1)})`;
  return [
    [indent + name, `${ofItems} in ${counted(records, 'record')} (${formatPercent(share, 1)})`],
    ...parts(nested),
  ];
}
