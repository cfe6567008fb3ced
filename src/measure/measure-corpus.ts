import type { Dataset } from '../dataset/open.ts';
import type { Coverage } from '../figures/coverage.ts';
import type { LicenseClaim } from '../licenses/claims.ts';
import { coveringEntry } from '../licenses/removed.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures } from '../model/figures.ts';
import type { Role } from '../model/record.ts';
import type { CorpusOutline } from '../promises/promise.ts';
import { promisesThatAreOn } from '../promises/table.ts';
import type { Finding } from '../report/finding.ts';
import { violationFinding } from '../report/finding.ts';
import { workTree } from '../source/work-tree.ts';
import { readHeldOutMarks } from '../stored/lock.ts';
import { corpusChecks, setChecks } from './collectors.ts';
import { computeFigures } from './compute-figures.ts';
import type { HeldOutResult } from './held-out.ts';
import { readHeldOut } from './held-out.ts';

/** Everything that a build needs from the records. If an external corpus is absent, this is restored from the lock. */
export interface Measurement {
  figures: Figures;
  coverage: Coverage;
  digests: Map<string, string>;
  /** The paths of the corpus files, not including the sets' files. */
  corpus: string[];
  claims: LicenseClaim[];
  heldOut?: Omit<HeldOutResult, 'findings'>;
  findings: Finding[];
}

/** Reads the corpus and its sets, computing the figures and running the checks on each record. */
export async function measureCorpus(dataset: Dataset, mayBeEmpty = false): Promise<Measurement> {
  const { root, config } = dataset;
  const { heldOut: file } = config.promises;
  // The private held-out file is never in git, so it is read from the work tree even for a staged check.
  const checks = file
    ? corpusChecks(config, await readHeldOut(workTree(root), file, config), await readHeldOutMarks(dataset.source))
    : corpusChecks(config);
  const { figures, coverage, duplicates, digests, extra, sets } = await computeFigures(dataset, checks, {
    mayBeEmpty,
    forSet: (name, { identities }) => setChecks(config, name, identities),
  });
  if (figures.records > 0) requireCheckable(dataset, coverage);

  // A set's records are published too, so their projects must be credited, although they do not count in the totals.
  const setClaims = [...sets].flatMap(([name, set]) => {
    const matchesCorpus = (role: Role): boolean => set.coverage.roles.has(role) === coverage.roles.has(role);
    const canIdentify = config.licenses.texts && set.coverage.roles.has('commit');
    const isReviewed =
      !config.sets[name]?.subset &&
      matchesCorpus('project') &&
      matchesCorpus('commit') &&
      (matchesCorpus('license') || canIdentify);
    return (set.extra?.claims ?? [])
      .filter((claim) => isReviewed || coveringEntry(config.removed, claim))
      .map((claim) => ({ ...claim, isOutside: true }));
  });
  const { heldOut } = extra;
  const allDuplicates = [duplicates, ...Array.from(sets.values(), (set) => set.duplicates)];
  const findings = [
    ...promisesThatAreOn(config.promises)
      .flatMap(({ checkDuplicates }) => (checkDuplicates ? allDuplicates.flatMap(checkDuplicates) : []))
      .map(violationFinding),
    ...[...sets.values()].flatMap((set) => set.extra?.strays ?? []),
    ...extra.promises,
    ...(heldOut?.findings ?? []),
    ...extra.headers,
  ];
  return {
    figures,
    coverage,
    digests,
    heldOut,
    corpus: dataset.files.map(({ path }) => path),
    claims: [...extra.claims, ...setClaims],
    findings,
  };
}

/** Summarises the corpus's roles and splits, from which a promise can tell whether it has anything to check. */
export function outlineOf({ files }: Dataset, { roles }: Coverage): CorpusOutline {
  return { hasRole: (role) => roles.has(role), splits: new Set(files.map(({ split }) => split)).size };
}

/**
 * Throws if a promise is on but the corpus lacks what it checks. Such a promise could never fail, so the datasheet must
 * not state it.
 */
function requireCheckable(dataset: Dataset, coverage: Coverage): void {
  const { promises, placeOf } = dataset.config;
  for (const { name, whatIsMissing } of promisesThatAreOn(promises)) {
    const missing = whatIsMissing?.(promises[name], outlineOf(dataset, coverage));
    if (missing)
      throw new DatasheetError(
        'bad-config',
        `\`promises.${name}\` needs ${missing}, or switch the promise off.`,
        placeOf('promises', name),
      );
  }
}
