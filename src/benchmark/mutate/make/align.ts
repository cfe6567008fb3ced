// Matches the items of an old list with those of a new one.

/** The items that have no match, and the pair that follows them. Only the last step has no pair. */
export interface Step<Item> {
  removed: Item[];
  added: Item[];
  pair?: [Item, Item];
}

/** The `similarity` from which two pieces of code count as versions of one. */
export const ALIKE = 0.3;

/** Finds the pairs, in order, whose scores have the greatest sum. Items with a score of 0 are never paired. */
export function align<Item>(olds: Item[], news: Item[], score: (old: Item, now: Item) => number): Step<Item>[] {
  // For each two positions, the best sum from there on.
  const sums = Array.from({ length: olds.length + 1 }, () => new Float64Array(news.length + 1));
  const sum = (i: number, j: number): number => sums[i]?.[j] ?? 0;
  for (const [i, old] of [...olds.entries()].reverse())
    for (const [j, now] of [...news.entries()].reverse())
      sums[i]?.set([Math.max(sum(i + 1, j), sum(i, j + 1), sum(i + 1, j + 1) + score(old, now))], j);

  const steps: Step<Item>[] = [];
  let [i, j, firstOld, firstNew] = [0, 0, 0, 0];
  while (sum(i, j) > 0) {
    if (sum(i, j) === sum(i + 1, j)) i++;
    else if (sum(i, j) === sum(i, j + 1)) j++;
    else {
      const pair = [olds[i], news[j]] as [Item, Item];
      steps.push({ removed: olds.slice(firstOld, i), added: news.slice(firstNew, j), pair });
      [firstOld, firstNew] = [++i, ++j];
    }
  }
  return [...steps, { removed: olds.slice(firstOld), added: news.slice(firstNew) }];
}

/** The share of their words that two lists of tokens or of lines have in common, from 0 to 1. */
export function similarity(a: string[], b: string[]): number {
  const [first, second] = [a, b].map((tokens) => tokens.filter((token) => /\w/.test(token))) as [string[], string[]];
  const unmatched = new Map<string, number>();
  for (const word of first) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of second) {
    const count = unmatched.get(word) ?? 0;
    if (count > 0) shared++;
    unmatched.set(word, count - 1);
  }
  return (2 * shared) / (first.length + second.length || 1);
}

/** Picks the first of the items with the highest score. */
export function best<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}
