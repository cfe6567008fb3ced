import type { Figures, PartFigures } from '../model/figures.ts';
import type { Fields, Value } from '../model/record.ts';
import { mapValues } from '../model/record.ts';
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
  };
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
