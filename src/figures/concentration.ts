import type { Concentration, Row } from '../model/figures.ts';
import { gini } from '../model/gini.ts';
import { portion } from './rows.ts';

/** How unevenly the records fall among the projects, whose rows come largest first. */
export function concentration(projects: Row[], total: number): Concentration {
  const sizes = projects.map(({ records }) => records);
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
  let running = 0;
  const halfway = sizes.findIndex((size) => {
    running += size;
    return 2 * running >= total;
  });
  return {
    top1: portion(sum(sizes.slice(0, 1)), total),
    top10: portion(sum(sizes.slice(0, 10)), total),
    projectsForHalf: halfway + 1,
    gini: gini(sizes),
  };
}
