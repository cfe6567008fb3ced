import type { Config } from '../../../dataset/config/config.ts';
import { optional, readingOnly, valueCounter } from '../../../dataset/records/collector.ts';
import { EVIDENCE_ROLES, recordDigests, type TestResult, verdictFor } from '../../../dataset/records/evidence.ts';
import type { PartFigures } from '../../../dataset/records/figures.ts';
import { type Entry, isFields } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';

type Verdicts = NonNullable<PartFigures['verdicts']>;

/** For each count, what its records have, and the test for that. */
const PARTS: Record<keyof Verdicts, [wording: string, covers: (stored: TestResult) => boolean]> = {
  verified: ['a verdict', () => true],
  passed: ['PASS', ({ verdict }) => verdict === 'PASS'],
  failed: ['FAIL', ({ verdict }) => verdict === 'FAIL'],
  skipped: ['SKIP', ({ verdict }) => verdict === 'SKIP'],
  withPassToPass: [
    'PASS after running their `passToPass` too',
    ({ verdict, passToPassDigest }) => verdict === 'PASS' && passToPassDigest !== undefined,
  ],
};

const PART_NAMES = Object.keys(PARTS) as (keyof Verdicts)[];

/** Counts the verdicts that `verify --record` saved in verdicts.jsonl. The figure is null until that file exists. */
export const verdictsFigure = defineFigure({
  collector: (config) =>
    optional(
      config.evidence?.verdicts !== undefined &&
        readingOnly(
          { roles: EVIDENCE_ROLES },
          valueCounter((entry) => partsOf(config, entry)),
        ),
    ),
  compute: (counts) =>
    counts ? (Object.fromEntries(PART_NAMES.map((part) => [part, counts.get(part) ?? 0])) as Verdicts) : null,
  define([name = ''], { config }) {
    const part = Object.hasOwn(PARTS, name) ? (name as keyof Verdicts) : 'verified';
    return {
      text: `The records for which \`verify --record\` has kept ${PARTS[part][0]}, as they are now.`,
      covers: (entry) => partsOf(config, entry).includes(part),
    };
  },
  storage: {
    // `withPassToPass` is left out where it is 0, as in the files of releases that did not have it.
    store(verdicts) {
      if (!verdicts) return null;
      const { withPassToPass, ...rest } = verdicts;
      return withPassToPass > 0 ? verdicts : rest;
    },
    restore: (stored) =>
      isFields(stored) ? ({ ...stored, withPassToPass: stored.withPassToPass ?? 0 } as Verdicts) : null,
  },
});

/** Returns the record's stored verdict, or undefined if it is unverified or the verdict has lapsed. */
export function verdictOf({ evidence }: Config, entry: Entry): TestResult | undefined {
  return verdictFor(evidence?.verdicts, recordDigests(entry), entry.role);
}

function partsOf(config: Config, entry: Entry): string[] {
  const stored = verdictOf(config, entry);
  return stored ? PART_NAMES.filter((part) => PARTS[part][1](stored)) : [];
}
