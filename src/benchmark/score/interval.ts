import jStat from 'jstat';

/** The records of one project, and how many of them were solved. */
interface ProjectScore {
  solved: number;
  records: number;
}

const TAIL = 0.025;

/**
 * Computes the 95% interval of a rate by the method of Korn and Graubard (1998). It is the Clopper-Pearson interval for
 * the number of independent records that would give the variance seen between the clusters. Returns undefined for fewer
 * than two clusters, between which no variance can be seen.
 */
export function clusteredInterval(clusters: ProjectScore[]): { low: number; high: number } | undefined {
  if (clusters.length < 2) return undefined;
  // Sorted, so that rounding does not depend on the order of the records.
  const sum = (term: (cluster: ProjectScore) => number): number =>
    clusters
      .map(term)
      .sort((a, b) => a - b)
      .reduce((a, b) => a + b);
  const records = sum((cluster) => cluster.records);
  const rate = sum((cluster) => cluster.solved) / records;
  const squares = sum((cluster) => (cluster.solved - rate * cluster.records) ** 2);
  const variance = ((clusters.length / (clusters.length - 1)) * squares) / records ** 2;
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
