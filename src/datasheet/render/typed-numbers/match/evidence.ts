import type { Figures } from '../../../../dataset/records/figures.ts';
import type { TypedNumber } from '../find/numbers.ts';
import type { SingleFigure } from './equal-figures.ts';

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
