/** The Gini coefficient of some sizes, largest first: 0 when all are equal. */
export function gini(sizes: readonly number[]): number {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.reduce((sum, size, rank) => sum + (sizes.length - 1 - 2 * rank) * size, 0) / (sizes.length * total);
}
