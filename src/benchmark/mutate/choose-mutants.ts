import type { Candidate } from './make/candidates.ts';

/**
 * Chooses up to `count` mutants: the undone parts first, and then the others. Of more than there is room for, the choice
 * is evenly spaced. `accept` returns undefined for a candidate that cannot be used, and the next one takes its place.
 */
export async function chooseMutants<Chosen>(
  candidates: Candidate[],
  count: number,
  accept: (candidate: Candidate, earlier: Chosen[]) => Promise<Chosen | undefined>,
): Promise<Chosen[]> {
  const chosen: Chosen[] = [];
  for (const isUndone of [true, false]) {
    const group = candidates.filter(({ kind }) => (kind === 'undone') === isUndone);
    const room = Math.min(count - chosen.length, group.length);
    const picks = Array.from({ length: room }, (_, index) => Math.floor(((index + 0.5) * group.length) / room));
    const spare = new Set([...group.keys()].filter((index) => !picks.includes(index)));
    for (const pick of picks) {
      const later = [...spare].filter((index) => index > pick);
      for (const index of new Set([pick, ...later, ...spare])) {
        spare.delete(index);
        const accepted = await accept(group[index] as Candidate, chosen);
        if (accepted === undefined) continue;
        chosen.push(accepted);
        break;
      }
    }
  }
  return chosen;
}
