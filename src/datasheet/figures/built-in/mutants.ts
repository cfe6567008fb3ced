import type { Config } from '../../../dataset/config/config.ts';
import { optional, readingOnly, valueCounter } from '../../../dataset/records/collector.ts';
import { EVIDENCE_ROLES, type Mutant, mutantsFor, recordDigests } from '../../../dataset/records/evidence.ts';
import type { Mutants } from '../../../dataset/records/figures.ts';
import { countMutants, hasSurvived, hasWeakTests } from '../../../dataset/records/mutants.ts';
import { type Entry, isFields } from '../../../dataset/records/record.ts';
import { defineFigure, type FigureDefinition } from '../figure.ts';

const COUNTS = ['mutated', 'weak', 'killed', 'survived'] as const;
type Counts = Record<(typeof COUNTS)[number], number>;

const DEFINITIONS: Record<keyof Mutants, string> = {
  mutated: 'The records, as they are now, whose tests `mutate` has run on mutants.',
  weak: 'The records with the flag `weak-tests`: a mutant with a part of the fix undone survives, or most mutants do.',
  run: 'The mutants on which tests were run.',
  killed: 'The mutants on which a test fails.',
  survived: 'The mutants on which no test fails. Some may be equivalent to the fix.',
  score: 'The mutation score: `killed` divided by `run`.',
};

/** Counts the outcomes in mutants.jsonl. The figure is null, and is left out of the lock, until a mutant has one. */
export const mutantsFigure = defineFigure<Mutants | null, Map<string, number> | null | undefined>({
  collector: (config) =>
    optional(
      config.evidence?.mutants !== undefined &&
        readingOnly(
          { roles: EVIDENCE_ROLES },
          valueCounter((entry) => keysOf(mutantsOf(config, entry))),
        ),
    ),
  compute(counted) {
    const counts = { mutated: 0, weak: 0, killed: 0, survived: 0 };
    for (const [key, records] of counted ?? [])
      for (const name of COUNTS) counts[name] += records * (JSON.parse(key) as Counts)[name];
    return withScore(counts);
  },
  define([name = ''], { config }): FigureDefinition {
    const part = Object.hasOwn(DEFINITIONS, name) ? (name as keyof Mutants) : 'mutated';
    const needed = part === 'run' || part === 'score' ? 'mutated' : part;
    return {
      text: DEFINITIONS[part],
      denominator: part === 'mutated' || part === 'weak' ? undefined : 'all the mutants that were run',
      covers: (entry) => countsOf(mutantsOf(config, entry))[needed] > 0,
      survivors: part === 'killed' ? undefined : (entry) => survivorsOf(config, entry),
    };
  },
  storage: {
    store: (mutants) => (mutants ? Object.fromEntries(COUNTS.map((name) => [name, mutants[name]])) : undefined),
    restore: (stored) => (isFields(stored) ? withScore(stored as Counts) : null),
  },
});

/** Returns a record's frozen mutants. It has none if they have lapsed. */
export function mutantsOf({ evidence }: Config, entry: Entry): Mutant[] {
  return (evidence?.mutants && mutantsFor(evidence, recordDigests(entry), entry.role)) ?? [];
}

export function survivorsOf(config: Config, entry: Entry): Mutant[] {
  return mutantsOf(config, entry).filter(hasSurvived);
}

function countsOf(mutants: Mutant[]): Counts {
  const { run, killed, survived } = countMutants(mutants);
  return { mutated: Number(run > 0), weak: Number(hasWeakTests(mutants)), killed, survived };
}

/** Records with the same counts are counted under one key. */
function keysOf(mutants: Mutant[]): string[] {
  return [JSON.stringify(countsOf(mutants))];
}

function withScore({ mutated, weak, killed, survived }: Counts): Mutants | null {
  const run = killed + survived;
  return run > 0 ? { mutated, weak, run, killed, survived, score: killed / run } : null;
}
