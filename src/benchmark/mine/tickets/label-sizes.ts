import { counted, withCommas } from '../../../dataset/text/phrases.ts';

/** The largest size in each bar of the histogram. */
const BAR_LIMITS = [1, 2, 5, 10, 20, 50, Infinity];
const BAR_WIDTH = 30;

/** Describes how many files each ticket changed, as lines for a terminal and as data. Percentiles are by nearest rank. */
export function labelSizes(sizes: number[]): { lines: string[]; json: object } {
  const sorted = [...sizes].sort((a, b) => a - b);
  const percentile = (percent: number): number | null =>
    sorted[Math.max(0, Math.ceil((percent * sorted.length) / 100) - 1)] ?? null;
  const [min, median, p90, max] = [0, 50, 90, 100].map(percentile);
  const histogram = BAR_LIMITS.map((limit, index) => {
    const from = (BAR_LIMITS[index - 1] ?? 0) + 1;
    const tickets = sorted.filter((size) => size >= from && size <= limit).length;
    return { from, to: limit === Infinity ? null : limit, tickets };
  }).filter(({ from }) => from <= (max ?? 0));
  const json = { tickets: sorted.length, min, median, p90, max, histogram };
  if (sorted.length === 0) return { lines: ['No commit that changes a file mentions any of the tickets.'], json };

  const tallest = Math.max(...histogram.map(({ tickets }) => tickets));
  const bars = histogram.map(({ from, to, tickets }) => {
    const range = to === null ? `${from}+` : [...new Set([from, to])].join('-');
    const count = withCommas(tickets).padStart(withCommas(tallest).length);
    return `  ${range.padStart(5)}  ${count}  ${'#'.repeat(Math.ceil((BAR_WIDTH * tickets) / tallest))}`.trimEnd();
  });
  const spread = `least ${min}, median ${median}, 90th percentile ${p90}, most ${max}`;
  return { lines: [`Files for each of ${counted(sorted.length, 'ticket')}: ${spread}.`, ...bars], json };
}
