import type { Figures } from '../../../../dataset/records/figures.ts';
import type { TypedNumber } from '../find/numbers.ts';
import type { FigureMatch, SingleFigure } from './equal-figures.ts';

/** How well the words around a number agree with a figure: not at all, loosely, or by naming it. */
export const NONE = 0;
export const LOOSE = 1;
export const NAMED = 2;

/** A typed number, with all that tells which figure it means. */
export interface NumberInPage {
  number: TypedNumber;
  /** The words of its phrase and its label. */
  ownWords: string[];
  /** The figure of the number before it, if that is in the same sentence or table row. */
  previous?: SingleFigure;
  windows: Figures['windows'];
}

/** What a typed number may mean. */
export interface Choice {
  number: TypedNumber;
  /** The figures that have its value, with the likeliest first. */
  equal: FigureMatch[];
  /** The one that its words point to. Undefined on a tie, since a wrong figure would make the sentence false later. */
  figure?: FigureMatch;
}
