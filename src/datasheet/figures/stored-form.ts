import type { Figures, Overlap, PartFigures } from '../../dataset/records/figures.ts';
import type { Fields, Value } from '../../dataset/records/record.ts';
import { isFields, mapValues } from '../../dataset/records/record.ts';
import { portion } from './rows.ts';
import { restoreByShape, storeByShape } from './storage.ts';
import { FIGURE_ENTRIES } from './table.ts';

/** Converts the figures to the form that the lock and releases.json store. */
export function toStored(figures: Omit<Figures, 'releases'>): Fields {
  const storeParts = (parts: Record<string, PartFigures>): Fields =>
    Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, storePart(part)]));
  return {
    ...storePart(figures),
    splits: figures.splits && storeParts(figures.splits),
    sets: storeParts(figures.sets),
    ...(Object.keys(figures.overlap).length > 0 && { overlap: mapValues(figures.overlap, storeOverlap) }),
  };
}

/** Reverses `toStored`, recomputing the shares and putting the rows back in order. */
export function fromStored(stored: Fields): Omit<Figures, 'releases'> {
  const restoreParts = (parts: Value | undefined): Record<string, PartFigures> =>
    mapValues(parts, (part) => restorePart(part as Fields));
  return {
    ...restorePart(stored),
    splits: stored.splits ? restoreParts(stored.splits) : null,
    sets: restoreParts(stored.sets),
    overlap: mapValues(stored.overlap, (overlap) => restoreOverlap(overlap, Number(stored.records))),
  };
}

function storeOverlap(overlap: Value): Value {
  return isFields(overlap) ? { records: Number(overlap.records), projects: overlap.projects ?? null } : null;
}

function restoreOverlap(stored: Value, total: number): Overlap | null {
  return isFields(stored)
    ? { ...portion(Number(stored.records), total), projects: stored.projects as Overlap['projects'] }
    : null;
}

function storePart(figures: PartFigures): Fields {
  const builtIn = FIGURE_ENTRIES.map(([name, { storage }]) => [name, storage.store(figures[name])]);
  return {
    ...Object.fromEntries(builtIn.filter(([, stored]) => stored !== undefined)),
    custom: mapValues(figures.custom, storeByShape),
  };
}

function restorePart(stored: Fields): PartFigures {
  return {
    ...Object.fromEntries(FIGURE_ENTRIES.map(([name, { storage }]) => [name, storage.restore(stored[name], stored)])),
    custom: mapValues(stored.custom, (figure) => restoreByShape(figure, Number(stored.records))),
  } as PartFigures;
}
