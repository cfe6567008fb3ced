import type { Config } from '../../../dataset/config/config.ts';
import type { Figures } from '../../../dataset/records/figures.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { ComparedRecord } from './compared-record.ts';
import type { RecordMatch } from './match.ts';

/** The results of comparing the corpus with each one under `compare`, by that name. */
export interface OverlapResults {
  figures: Figures['overlap'];
  /** Each record that the other corpus has too, with its match. A corpus that was not read has no entry. */
  pairs: Map<string, [ours: ComparedRecord, theirs: RecordMatch][]>;
  /** For the lock: each `pathDigest`, followed by a hash of our records if there is a result for them. */
  digests: Record<string, string>;
  findings: Finding[];
}

/** Hashes the path under `compare.NAME`, which may be one that only this machine has. */
export function pathDigest({ compare }: Config, name: string): string {
  return sha256(compare[name] ?? '').slice(0, 8);
}

export const NO_OVERLAPS: OverlapResults = { figures: {}, pairs: new Map(), digests: {}, findings: [] };
