import type { Coverage } from '../figures/coverage.ts';
import { readHeldOutMarks } from '../ledger/lock.ts';
import type { Claim } from '../licenses/claims.ts';
import { coveringEntry } from '../licenses/removed.ts';

import type { Figures } from '../model/figures.ts';
import type { Finding } from '../model/finding.ts';
import type { Role } from '../model/record.ts';
import { type HeldOutResult, readHeldOut } from '../promises/held-out.ts';
import { uniqueFindings } from '../promises/unique.ts';
import { workTree } from '../source/work-tree.ts';
import type { Dataset } from './dataset.ts';
import { requireSubjects } from './promises.ts';
import { corpusChecks, setChecks } from './recipes.ts';
import { survey } from './survey.ts';

/** All that a build needs from the records. For an external corpus that is not here, the lock has it. */
export interface Observation {
  figures: Figures;
  coverage: Coverage;
  digests: Map<string, string>;
  /** The corpus's own files, without the sets'. */
  corpus: string[];
  claims: Claim[];
  heldOut?: Omit<HeldOutResult, 'findings'>;
  findings: Finding[];
}

export async function observe(root: string, dataset: Dataset, mayBeEmpty = false): Promise<Observation> {
  const { config } = dataset;
  const { heldOut: file } = config.promises;
  // The private file is never in git, so it is read from the disk even for a staged check.
  const checks = file
    ? corpusChecks(config, await readHeldOut(workTree(root), file, config), await readHeldOutMarks(dataset.source))
    : corpusChecks(config);
  const { figures, coverage, duplicates, digests, extra, sets } = await survey(dataset, checks, {
    mayBeEmpty,
    forSet: (name, { identities }) => setChecks(config, name, identities),
  });
  if (figures.records > 0) requireSubjects(dataset, coverage);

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
  const { authors, doctests, splits, heldOut } = extra;
  const findings = [
    config.promises.unique
      ? [duplicates, ...Array.from(sets.values(), (set) => set.duplicates)].flatMap(uniqueFindings)
      : [],
    ...[...sets.values()].map((set) => set.extra?.strays),
    ...[authors, doctests, splits, heldOut?.findings, extra.headers],
  ];
  return {
    figures,
    coverage,
    digests,
    heldOut,
    corpus: dataset.files.map(({ path }) => path),
    claims: [...extra.claims, ...setClaims],
    findings: findings.flatMap((each) => each ?? []),
  };
}
