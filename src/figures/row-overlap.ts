import type { Row } from '../model/figures.ts';

/**
 * A record can count in several rows of some figures, such as `byLanguage`. This maps each such row to the number of
 * distinct records in all the figure's rows, or to null if that is unknown.
 */
export const recordsInRows = new WeakMap<Row<unknown>, number | null>();
