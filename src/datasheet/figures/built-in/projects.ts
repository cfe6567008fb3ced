import type { Collector } from '../../../dataset/records/collector.ts';
import type { Concentration } from '../../../dataset/records/figures.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import { mapValues, roleValues } from '../../../dataset/records/record.ts';
import type { DefinitionContext, FigureDefinition } from '../figure.ts';
import { aboutEveryRecord, aboutRecordsWith, defineFigure } from '../figure.ts';
import type { RowCounts } from '../rows.ts';
import { countBy, portion, sum } from '../rows.ts';
import { restoreByShape, restoreRows, storeByShape, storedAsIs } from '../storage.ts';
import { rowsFigure } from './by-role.ts';

const projectCollector = (): Collector<RowCounts, RowCounts> => countBy('project', { keyOf: projectKey });

export const projectsFigure = defineFigure({
  collector: projectCollector,
  compute: (counts) => counts.size || null,
  define: () => aboutRecordsWith('project', 'The number of projects. Names that differ only in letter case are one.'),
  storage: storedAsIs<number | null>(),
});

export const byProjectFigure = rowsFigure({
  noun: 'project',
  note: 'Letter case does not matter.',
  collector: projectCollector,
  valuesOf: (entry) => roleValues(entry, 'project'),
});

export const concentrationFigure = defineFigure<Concentration | null, RowCounts>({
  collector: projectCollector,
  compute: (counts, { records }) => (counts.size > 0 ? concentrationOf([...counts.values()], records) : null),
  define: defineConcentration,
  storage: {
    store(figure) {
      if (!figure) return null;
      const { gini: _, ...counts } = figure;
      return mapValues(counts, storeByShape);
    },
    // The Gini coefficient is not stored, because it is a fraction. It is recomputed from the projects' sizes.
    restore(stored, all) {
      if (!stored) return null;
      const total = Number(all.records);
      const sizes = restoreRows(all.byProject, total).map(({ records }) => records);
      return { ...mapValues(stored, (part) => restoreByShape(part, total)), gini: gini(sizes) } as Concentration;
    },
  },
});

function concentrationOf(projectSizes: number[], total: number): Concentration {
  const sizes = projectSizes.sort((a, b) => b - a);
  const largest = (count: number): number => sum(sizes.slice(0, count));
  let cumulative = 0;
  const halfway = sizes.findIndex((size) => {
    cumulative += size;
    return 2 * cumulative >= total;
  });
  return {
    top1: portion(largest(1), total),
    top10: portion(largest(10), total),
    projectsForHalf: halfway + 1,
    gini: gini(sizes),
  };
}

/** Returns the Gini coefficient of `sizes`, which must be sorted largest first. It is 0 when all are equal. */
function gini(sizes: number[]): number {
  return sum(sizes.map((size, rank) => (sizes.length - 1 - 2 * rank) * size)) / (sizes.length * sum(sizes));
}

function defineConcentration([part]: string[], { figures }: DefinitionContext): FigureDefinition {
  const largest = (count: number, text: string): FigureDefinition => {
    const keys = new Set(figures.byProject?.slice(0, count).map(({ value }) => projectKey(value)));
    return { text: `${text} Ties go by code point.`, covers: ({ role }) => keys.has(projectKey(role.project ?? '')) };
  };
  switch (part) {
    case 'top1':
      return largest(1, 'The records of the largest project.');
    case 'top10':
      return largest(10, 'The records of the ten largest projects.');
    case 'projectsForHalf':
      return largest(
        figures.concentration?.projectsForHalf ?? 0,
        'The fewest projects that together hold at least half of the records.',
      );
    case 'gini':
      return aboutEveryRecord(
        "The mean difference between two projects' sizes, over twice the mean size: 0 when all are equal.",
      );
    default:
      return aboutEveryRecord('How unevenly the records fall among the projects.');
  }
}
