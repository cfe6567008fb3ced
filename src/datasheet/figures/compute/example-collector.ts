import { storageOf } from '../../../dataset/corpus/open.ts';
import type { Collector } from '../../../dataset/records/collector.ts';
import { type Fields, mapValues } from '../../../dataset/records/record.ts';
import { valueDigest } from '../../../dataset/records/record-digest.ts';
import { withLf } from '../../../dataset/text/decode.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import { excerptOf } from './excerpt.ts';

interface Choice {
  best?: { hash: string; excerpt: string };
}

/**
 * Chooses the record whose id has the least hash, and gives its excerpt. A record with no id is hashed whole. The
 * choice does not depend on order, and one more record in a corpus of n changes it with a chance of 1 in n + 1.
 */
const exampleCollector: Collector<Choice, string | undefined> = {
  start: () => ({}),
  add(choice, { role: { id }, fields }, { file }) {
    const hash = id === undefined ? valueDigest(portable(fields, file)) : sha256(id);
    if (choice.best && choice.best.hash < hash) return;
    keepBetter(choice, { best: { hash, excerpt: excerptOf(portable(fields, file)) } });
  },
  merge: keepBetter,
  finish: ({ best }) => best?.excerpt,
};

export const makeCollector = (): Collector<unknown, string | undefined> => exampleCollector;

/** Records that share an id are told apart by their excerpts. */
function keepBetter(choice: Choice, { best: other }: Choice): Choice {
  const { best } = choice;
  if (other && (!best || other.hash + other.excerpt < best.hash + best.excerpt)) choice.best = other;
  return choice;
}

/** git may convert the line ends inside a table's cells, and every checkout must have the same example. */
function portable(fields: Fields, file: string): Fields {
  const { kind } = storageOf(file);
  const isTable = kind === 'csv' || kind === 'tsv' || kind === 'tab';
  return isTable ? mapValues(fields, (cell) => (typeof cell === 'string' ? withLf(cell) : cell)) : fields;
}
