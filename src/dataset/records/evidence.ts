import { itemsIn } from './list-text.ts';
import type { Entry, Role } from './record.ts';
import { recordDigest, valueDigest } from './record-digest.ts';

/** The flags that compare a record's statement with its fix and its tests. */
export const TASK_FLAGS = ['unstated-detail', 'fix-in-statement', 'thin-statement', 'message-only'] as const;

export type TaskFlag = (typeof TASK_FLAGS)[number];

/** The flags that `audit` gives. */
export const AUDIT_FLAGS = [
  'large-change',
  'merge-subject',
  'path-renamed',
  'path-gone',
  'citation-mismatch',
  'unreachable',
  'reverted',
  ...TASK_FLAGS,
  'shipped',
] as const;

/** `weak-tests` is never stored. It follows from a record's mutants. */
export const FLAGS = [...AUDIT_FLAGS, 'weak-tests'] as const;

export type Flag = (typeof FLAGS)[number];

/**
 * Identifies the record that some evidence is about. Once the record changes, its digest differs and the evidence
 * lapses.
 */
export interface AboutRecord {
  id: string | null;
  /** Empty for a module on its own. */
  project: string;
  digest: string;
  /**
   * Set only if the record was read as carrying a patch, so that its commit is the state before the fix. The evidence
   * also lapses when this differs, as it does once the roles `patch` and `testPatch` are set otherwise.
   */
  patchDigest?: string;
}

type RecordDigests = Pick<AboutRecord, 'digest' | 'patchDigest'>;

/** The roles that are read to find a record's evidence. */
export const EVIDENCE_ROLES: readonly Role[] = ['patch', 'testPatch', 'commits', 'passToPass', 'spec', 'subject'];

/** Computes the digests that tie evidence to a record as it is now read. */
export function recordDigests(entry: Entry): RecordDigests {
  const { fields, role, columns } = entry;
  const digest = recordDigest(entry);
  // An empty patch fills no role, but its record's commit is still not a fix.
  const hasPatch =
    (role.patch ?? role.testPatch) !== undefined || columns.patch?.some((name) => typeof fields[name] === 'string');
  return hasPatch ? { digest, patchDigest: valueDigest([role.patch ?? null, role.testPatch ?? null]) } : { digest };
}

/** Finds a record's stored caveat or verdict, unless it has lapsed. */
export function evidenceFor<Row extends AboutRecord>(
  rows: ReadonlyMap<string, Row> | undefined,
  { digest, patchDigest }: RecordDigests,
): Row | undefined {
  const row = rows?.get(digest);
  return row?.patchDigest === patchDigest ? row : undefined;
}

/** Hashes the record's `commits`, if it has that role. */
export function commitsDigest({ commits }: Entry['role']): string | undefined {
  return commits === undefined ? undefined : valueDigest(commits);
}

/** Hashes the roles that a record's statement may come from. */
export function statementDigest({ spec, subject }: Entry['role']): string {
  return valueDigest([spec ?? null, subject ?? null]);
}

/** Finds a record's stored caveat, unless it has lapsed. */
export function caveatFor(
  evidence: Evidence | undefined,
  digests: RecordDigests,
  role: Entry['role'],
): Caveat | undefined {
  const caveat = evidenceFor(evidence?.caveats, digests);
  if (caveat?.evidence && caveat.statementDigest !== statementDigest(role)) return undefined;
  return caveat?.commitsDigest === commitsDigest(role) ? caveat : undefined;
}

/** Hashes the record's `passToPass`, if that names any test. */
export function passToPassDigest({ passToPass }: Entry['role']): string | undefined {
  return passToPass === undefined || itemsIn(passToPass, 'tests').length === 0 ? undefined : valueDigest(passToPass);
}

/** Finds a record's stored verdict, unless it has lapsed. */
export function verdictFor(
  verdicts: Evidence['verdicts'],
  digests: RecordDigests,
  role: Entry['role'],
): TestResult | undefined {
  const stored = evidenceFor(verdicts, digests);
  // A FAIL or a SKIP that came before those tests were run holds whichever they are.
  if (stored?.verdict !== 'PASS' && stored?.passToPassDigest === undefined) return stored;
  return stored.passToPassDigest === passToPassDigest(role) ? stored : undefined;
}

/** What `audit` found out about one record. */
export interface Caveat extends AboutRecord {
  /** Set only if the record was read as having `commits`. The caveat lapses once that role is set otherwise. */
  commitsDigest?: string;
  flags: Flag[];
  filesChanged: number | null;
  /** What became of each of the record's paths upstream: `present`, `gone` or `renamed:NEW`. */
  paths: Record<string, string>;
  /** What differs between the record and upstream. Set only with the flag `citation-mismatch`. */
  mismatches?: string[];
  /** The text that earned each of the `TASK_FLAGS`. Absent if the record was not checked for them. */
  evidence?: Partial<Record<TaskFlag, string[]>>;
  /** Set only if the record has a statement. The evidence lapses once `spec` or `subject` is set otherwise. */
  statementDigest?: string;
  /** The tip of the default branch that was looked at. */
  upstream: string | null;
  maxFiles: number;
  format?: number;
}

/** The format of a caveat whose audit looked for reverts and the `TASK_FLAGS`. One of format 1 still counts, until `audit` replaces it. */
export const CAVEAT_FORMAT = 2;

/** The reason of a PASS about which there is no more to say. */
export const FLIP_REASON = 'the tests flip between the broken code and the fix';

export interface TestResult {
  verdict: 'PASS' | 'FAIL' | 'SKIP';
  reason: string;
  interpreter: string | null;
  /** The day as of which packages were installed, as YYYY-MM-DD, or `undated`. Null or absent if none were. */
  packagesDate?: string | null;
  /** Set only if the record's `passToPass` was run. The verdict lapses once that role is set otherwise. */
  passToPassDigest?: string;
}

/** A small change to a record's fixed code, which its tests should notice. */
export interface Mutant {
  /** `undone` takes back one part of the fix. The others say what was changed in the code that the fix touched. */
  kind: 'undone' | 'operator' | 'constant' | 'condition' | 'return';
  /** A patch to the fixed code, as `git apply` takes it. */
  diff: string;
  /** The id of a test that fails on the mutant. Null if the mutant survived. Absent if no test has a result on it. */
  killedBy?: string | null;
}

/** The mutants that `mutate` froze for one record. */
export interface RecordMutants extends AboutRecord {
  mutants: Mutant[];
  /** How many mutants were asked for. */
  perRecord?: number;
  /** The mutants lapse once the role `passToPass` is set otherwise. */
  passToPassDigest?: string;
}

/** Finds a record's frozen mutants, unless they have lapsed. */
export function mutantsFor(
  evidence: Evidence | undefined,
  digests: RecordDigests,
  role: Entry['role'],
): Mutant[] | undefined {
  const stored = evidenceFor(evidence?.mutants, digests);
  return stored?.passToPassDigest === passToPassDigest(role) ? stored?.mutants : undefined;
}

/** The stored results of `audit`, `verify` and `mutate`, by record digest. Each map is absent until its command has been run. */
export interface Evidence {
  caveats?: Map<string, Caveat>;
  verdicts?: Map<string, AboutRecord & TestResult>;
  mutants?: Map<string, RecordMutants>;
}

/**
 * Whether a record counts as flagged. `shipped` alone does not count, since a fix that is on the default branch spoils
 * only some uses of a record.
 */
export function isFlagged({ flags }: Caveat): boolean {
  return flags.some((flag) => flag !== 'shipped');
}
