import type { Interval } from '../../benchmark/score/rows.ts';
import { listed } from '../../dataset/text/phrases.ts';
import { formatNumber, formatPercent } from '../../datasheet/figures/format-numbers.ts';

export function percent(share: number | null | undefined): string {
  return typeof share === 'number' ? formatPercent(share, 1) : '—';
}

/** Writes a difference of rates in percentage points, with its sign. One that would round to 0.0 gets more digits. */
export function points(difference: number | null): string {
  if (difference === null) return '—';
  const size = Math.abs(difference) * 100;
  const digits = [1, 2, 3, 4].find((each) => size >= 0.5 / 10 ** each) ?? 1;
  return `${difference > 0 ? '+' : ''}${difference < 0 ? '-' : ''}${formatNumber(size, digits)}`;
}

export function intervalOf({ low, high }: Interval, format: (end: number) => string): string | undefined {
  return low === null || high === null ? undefined : `${format(low)} to ${format(high)}`;
}

export function excludesZero({ low, high }: Interval): boolean {
  return low !== null && high !== null && (low > 0 || high < 0);
}

export function splitNames(names: string[]): string {
  return `the ${listed(names)} ${names.length === 1 ? 'split' : 'splits'}`;
}
