import type { Config } from '../../../dataset/config/config.ts';
import { optional, readingOnly, valueCounter } from '../../../dataset/records/collector.ts';
import { EVIDENCE_ROLES, evidenceFor, recordDigests } from '../../../dataset/records/evidence.ts';
import type { PartFigures } from '../../../dataset/records/figures.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import { defineFigure } from '../figure.ts';
import { storedAsIs } from '../storage.ts';

/** Counts the verdicts that `verify --record` saved in verdicts.jsonl. The figure is null until that file exists. */
export const verdictsFigure = defineFigure({
  collector: (config) =>
    optional(
      config.evidence?.verdicts !== undefined &&
        readingOnly(
          { roles: EVIDENCE_ROLES },
          valueCounter((entry) => verdictsOf(config, entry)),
        ),
    ),
  compute(counts) {
    if (!counts) return null;
    const [passed = 0, failed = 0, skipped = 0] = ['PASS', 'FAIL', 'SKIP'].map((verdict) => counts.get(verdict));
    return { verified: passed + failed + skipped, passed, failed, skipped };
  },
  define([part = ''], { config }) {
    const wanted = { passed: 'PASS', failed: 'FAIL', skipped: 'SKIP' }[part];
    return {
      text: `The records for which \`verify --record\` has kept ${wanted ?? 'a verdict'}, as they are now.`,
      covers: (entry) => verdictsOf(config, entry).some((verdict) => wanted === undefined || verdict === wanted),
    };
  },
  storage: storedAsIs<PartFigures['verdicts']>(),
});

/**
 * Returns the record's verdict as a list of one. The list is empty if the record is unverified or has changed since.
 */
export function verdictsOf({ evidence }: Config, entry: Entry): string[] {
  const stored = evidenceFor(evidence?.verdicts, recordDigests(entry));
  return stored ? [stored.verdict] : [];
}
