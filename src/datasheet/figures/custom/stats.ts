import type { Scalar, Stats } from '../../../dataset/records/figures.ts';

/** Computes statistics from each number's count. It sums in ascending order, so record order cannot affect rounding. */
export function statsOf(counts: Map<Scalar, number>): Stats {
  const sorted = [...(counts as Map<number, number>)].sort(([a], [b]) => a - b);
  const size = sorted.reduce((sum, [, count]) => sum + count, 0);
  const total = sorted.reduce((sum, [value, count]) => sum + value * count, 0);
  const valueAtRank = (rank: number): number => {
    let cumulative = 0;
    for (const [value, count] of sorted) {
      cumulative += count;
      if (cumulative > rank) return value;
    }
    return Number.NaN;
  };
  /** Interpolates linearly between the two nearest ranks. The position is kept in hundredths, so that it is exact. */
  const percentile = (percent: number): number | null => {
    if (size === 0) return null;
    const position = (size - 1) * percent;
    const [low, high] = [valueAtRank(Math.floor(position / 100)), valueAtRank(Math.ceil(position / 100))];
    return withoutNoise(low + ((high - low) * (position % 100)) / 100);
  };
  const percentiles = { p25: percentile(25), p75: percentile(75), p90: percentile(90), p99: percentile(99) };
  if (size === 0) return { min: null, median: null, mean: null, max: null, total: 0, ...percentiles };
  return {
    min: valueAtRank(0),
    median: withoutNoise((valueAtRank(Math.floor((size - 1) / 2)) + valueAtRank(Math.floor(size / 2))) / 2),
    mean: total / size,
    max: valueAtRank(size - 1),
    total: withoutNoise(total),
    ...percentiles,
  };
}

/** Rounding to 15 digits removes floating-point noise, so that 0.1 + 0.2 gives 0.3. */
export function withoutNoise(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}
