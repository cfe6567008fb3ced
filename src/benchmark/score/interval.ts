import jStat from 'jstat';

interface Cluster {
  records: number;
}

interface Bounds {
  low: number;
  high: number;
}

const TAIL = 0.025;

/** Adds in sorted order, so that rounding does not depend on the order of the records. */
export function sum(terms: number[]): number {
  return terms.toSorted((a, b) => a - b).reduce((a, b) => a + b, 0);
}

/** The cluster-robust variance of a mean over records, from each cluster's total. */
function clusteredVariance<Each extends Cluster>(clusters: Each[], totalOf: (cluster: Each) => number): number {
  const records = sum(clusters.map((cluster) => cluster.records));
  const total = sum(clusters.map(totalOf));
  // The residuals are scaled to whole numbers, so that clusters with equal means give exactly zero.
  const squares = sum(clusters.map((cluster) => (totalOf(cluster) * records - total * cluster.records) ** 2));
  return ((clusters.length / (clusters.length - 1)) * squares) / records ** 4;
}

/**
 * Computes the 95% interval of a rate by the method of Korn and Graubard (1998). It is the Clopper-Pearson interval for
 * the number of independent records that would give the variance seen between the clusters. Returns undefined for fewer
 * than two clusters, between which no variance can be seen.
 */
export function clusteredInterval(clusters: (Cluster & { solved: number })[]): Bounds | undefined {
  if (clusters.length < 2) return undefined;
  const records = sum(clusters.map((cluster) => cluster.records));
  const rate = sum(clusters.map((cluster) => cluster.solved)) / records;
  const variance = clusteredVariance(clusters, ({ solved }) => solved);
  // Projects that happen to have like rates must not make the records count for more than their number.
  const independent = variance > 0 ? Math.min(records, (rate * (1 - rate)) / variance) : records;
  const size =
    independent * (jStat.studentt.inv(TAIL, records - 1) / jStat.studentt.inv(TAIL, clusters.length - 1)) ** 2;
  const [hits, misses] = [size * rate, size * (1 - rate)];
  return {
    low: rate === 0 ? 0 : jStat.beta.inv(TAIL, hits, misses + 1),
    high: rate === 1 ? 1 : jStat.beta.inv(1 - TAIL, hits + 1, misses),
  };
}

/**
 * Computes the 95% interval of a paired difference in rate, from its cluster-robust variance and Student's t. `lead` is
 * how many more of a cluster's records one system solved than the other. Returns undefined for fewer than two clusters.
 */
export function differenceInterval(clusters: (Cluster & { lead: number })[]): Bounds | undefined {
  if (clusters.length < 2) return undefined;
  const difference = sum(clusters.map(({ lead }) => lead)) / sum(clusters.map(({ records }) => records));
  const variance = clusteredVariance(clusters, ({ lead }) => lead);
  if (variance === 0) {
    // A few clusters that agree do not make the difference certain. This share of clusters could differ and go unseen.
    const unseen = 1 - TAIL ** (1 / clusters.length);
    return { low: difference - unseen * (1 + difference), high: difference + unseen * (1 - difference) };
  }
  const margin = jStat.studentt.inv(1 - TAIL, clusters.length - 1) * Math.sqrt(variance);
  return { low: Math.max(-1, difference - margin), high: Math.min(1, difference + margin) };
}

/** Whether a fair coin could well divide the records that only one system solved as unevenly: McNemar's exact test. */
export function mayBeChance(onlyThis: number, onlyOther: number): boolean {
  const [fewer, more] = [Math.min(onlyThis, onlyOther), Math.max(onlyThis, onlyOther)];
  return more === 0 || jStat.beta.inv(TAIL, more, fewer + 1) <= 0.5;
}
