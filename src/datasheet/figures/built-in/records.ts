import { coverageCollector } from '../coverage.ts';
import { aboutEveryRecord, defineFigure } from '../figure.ts';
import { storedAsIs } from '../storage.ts';

export const recordsFigure = defineFigure({
  collector: () => coverageCollector,
  compute: ({ records }) => records,
  define: () => aboutEveryRecord('The number of records in the corpus.'),
  storage: storedAsIs<number>(),
});
