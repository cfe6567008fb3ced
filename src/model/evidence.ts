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

/** Evidence is about a record as it was: one that has changed since has none. */
export interface AboutRecord {
  id: string | null;
  project: string;
  digest: string;
}

/** What `audit` found of one record. */
export interface Caveat extends AboutRecord {
  flags: Flag[];
  filesChanged: number | null;
  /** Each path → `present`, `gone` or `renamed:NEW`. */
  paths: Record<string, string>;
  /** With `citation-mismatch`: what differs. */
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

/** By record digest. A map is absent until its command has been run. */
export interface Evidence {
  caveats?: Map<string, Caveat>;
  verdicts?: Map<string, AboutRecord & TestResult>;
}

/** That the fix has shipped spoils some uses of a record and not others, so it alone flags nothing. */
export function isFlagged({ flags }: Caveat): boolean {
  return flags.some((flag) => flag !== 'shipped');
}
