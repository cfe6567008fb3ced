import { showPlace } from '../../../dataset/text/position.ts';
import { duplicateCollector } from '../duplicates/collector.ts';
import { defineFigure } from '../figure.ts';
import { storedAsIs } from '../storage.ts';

export const duplicatesFigure = defineFigure({
  collector: () => duplicateCollector,
  compute: ({ count }) => count,
  async define(_, { collect }) {
    const { repeats } = await collect(duplicateCollector);
    const places = new Set(Array.from(repeats(), ({ position }) => showPlace(position)));
    return {
      text: 'Of each group of records that an id or a fingerprint links, all but one.',
      covers: (_entry, position) => places.has(showPlace(position)),
    };
  },
  storage: storedAsIs<number | null>(),
});
