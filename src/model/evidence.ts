export const FLAGS = [
  'large-change',
  'merge-subject',
  'path-renamed',
  'path-gone',
  'citation-mismatch',
  'unreachable',
  'shipped',
] as const;

export type Flag = (typeof FLAGS)[number];

/**
 * Identifies the record that some evidence is about. Once the record changes, its digest differs and the evidence
 * lapses.
 */
export interface AboutRecord {
  id: string | null;
  project: string;
  digest: string;
}

/** What `audit` found out about one record. */
export interface Caveat extends AboutRecord {
  flags: Flag[];
  filesChanged: number | null;
  /** What became of each of the record's paths upstream: `present`, `gone` or `renamed:NEW`. */
  paths: Record<string, string>;
  /** What differs between the record and upstream. Set only with the flag `citation-mismatch`. */
  mismatches?: string[];
  /** The tip of the default branch that was looked at. */
  upstream: string | null;
  maxFiles: number;
}

export interface TestResult {
  verdict: 'PASS' | 'FAIL' | 'SKIP';
  reason: string;
  interpreter: string | null;
}

/** The stored results of `audit` and `verify`, by record digest. Each map is absent until its command has been run. */
export interface Evidence {
  caveats?: Map<string, Caveat>;
  verdicts?: Map<string, AboutRecord & TestResult>;
}

/**
 * Whether a record counts as flagged. `shipped` alone does not count, since a fix that is on the default branch spoils
 * only some uses of a record.
 */
export function isFlagged({ flags }: Caveat): boolean {
  return flags.some((flag) => flag !== 'shipped');
}
