import { byCodePoint, firstByCodePoint } from '../../dataset/text/order.ts';

/** The first and the last of some UTC days. */
export interface DateRange {
  first: string;
  last: string;
}

export function joinRanges(a: DateRange | undefined, b: DateRange | undefined): DateRange | undefined {
  if (!a || !b) return a ?? b;
  return { first: firstByCodePoint(a.first, b.first), last: byCodePoint(a.last, b.last) > 0 ? a.last : b.last };
}
