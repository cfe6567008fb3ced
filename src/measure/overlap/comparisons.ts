import type { Figures } from '../../model/figures.ts';
import type { Finding } from '../../report/finding.ts';
import type { ComparedRecord } from './compared-record.ts';
import type { Match } from './match.ts';

/** The results of comparing the corpus with each one under `compare`, by that name. */
export interface Comparisons {
  figures: Figures['overlap'];
  /** Each record that the other corpus has too, with its match. A corpus that was not read has no entry. */
  pairs: Map<string, [ours: ComparedRecord, theirs: Match][]>;
  /** A hash of all that each result depends on here. The lock keeps it, to tell whether the result still stands. */
  digests: Record<string, string>;
  findings: Finding[];
}

export const NO_COMPARISONS: Comparisons = { figures: {}, pairs: new Map(), digests: {}, findings: [] };
