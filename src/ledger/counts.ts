import { type Change, type Figures, figureName } from '../model/figures.ts';
import { distinct } from '../model/order.ts';
import { isFields } from '../model/record.ts';
import { objectByLine } from './rows.ts';

/** Fractions are derived from the integers, so they are not stored. */
const DERIVED = new Set(['share', 'gini']);

/** Figures as they are stored: without fractions, and with each row on one line under its value. */
export function formatCounts(figures: Figures): string {
  return format(figures, false);
}

function format(value: unknown, isInRow: boolean): string {
  let entries: (readonly [string, string])[];
  if (Array.isArray(value) && value.length > 0 && value.every(isFields)) {
    entries = value.map(({ value: key, ...row }) => [String(key), format(row, true)]);
  } else if (isFields(value)) {
    entries = Object.entries(value)
      .filter(([key, item]) => !(DERIVED.has(key) && typeof item === 'number'))
      .map(([key, item]) => [key, format(item, isInRow)]);
  } else {
    return Array.isArray(value) && value.length === 0 && !isInRow ? '{}' : JSON.stringify(value);
  }
  if (!isInRow) return objectByLine(entries);
  return `{ ${entries.map(([key, json]) => `${JSON.stringify(key)}: ${json}`).join(', ')} }`;
}

/** The figures that differ between two stored sets, the headline ones first. */
export function changesBetween(before: unknown, after: unknown): Change[] {
  const [old, now] = [flatten(before), flatten(after)];
  return distinct([...old.keys(), ...now.keys()])
    .map((figure) => ({ figure, from: old.get(figure) ?? null, to: now.get(figure) ?? null }))
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => prominence(a.figure) - prominence(b.figure));
}

const HEADLINES = ['records', 'projects', 'snapshot', 'dates'];

function prominence(figure: string): number {
  const [name = ''] = figure.split('.');
  if (HEADLINES.includes(name)) return HEADLINES.indexOf(name);
  return HEADLINES.length + Number(name === 'fields');
}

function flatten(
  value: unknown,
  path: string[] = [],
  flat = new Map<string, string | number>(),
): Map<string, string | number> {
  if (isFields(value)) for (const [key, item] of Object.entries(value)) flatten(item, [...path, key], flat);
  else if (value !== null && value !== undefined)
    flat.set(figureName(path), typeof value === 'number' ? value : String(value));
  return flat;
}
