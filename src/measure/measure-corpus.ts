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

/** All that a build needs from the records. For an external corpus that is not here, the lock has it. */
export interface Measurement {
  figures: Figures;
  coverage: Coverage;
  digests: Map<string, string>;
  /** The corpus's own files, without the sets'. */
  corpus: string[];
  claims: LicenseClaim[];
  heldOut?: Omit<HeldOutResult, 'findings'>;
  findings: Finding[];
}

export async function measureCorpus(dataset: Dataset, mayBeEmpty = false): Promise<Measurement> {
  const { root, config } = dataset;
  const { heldOut: file } = config.promises;
  // The private file is never in git, so it is read from the disk even for a staged check.
  const checks = file
    ? corpusChecks(config, await readHeldOut(workTree(root), file, config), await readHeldOutMarks(dataset.source))
    : corpusChecks(config);
  const { figures, coverage, duplicates, digests, extra, sets } = await computeFigures(dataset, checks, {
    mayBeEmpty,
    forSet: (name, { identities }) => setChecks(config, name, identities),
  });
  if (figures.records > 0) requireCheckable(dataset, coverage);

  // A set's records are published too, so their projects are credited, though they add to no count.
  const setClaims = [...sets].flatMap(([name, set]) => {
    const isAlike = (role: Role): boolean => set.coverage.roles.has(role) === coverage.roles.has(role);
    const canIdentify = config.licenses.texts && set.coverage.roles.has('commit');
    const isJudged =
      !config.sets[name]?.subset && isAlike('project') && isAlike('commit') && (isAlike('license') || canIdentify);
    return (set.extra?.claims ?? [])
      .filter((claim) => isJudged || coveringEntry(config.removed, claim))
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

export function outlineOf({ files }: Dataset, { roles }: Coverage): CorpusOutline {
  return { hasRole: (role) => roles.has(role), splits: new Set(files.map(({ split }) => split)).size };
}

/** A promise with nothing to look at could never fail, and so must not be printed. */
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
