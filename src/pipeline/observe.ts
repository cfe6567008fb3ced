import type { Coverage } from '../figures/coverage.ts';
import { type Claim, claimCollector } from '../licenses/claims.ts';
import { coveringEntry } from '../licenses/removed.ts';
import { foreignHeaders } from '../licenses/source-headers.ts';
import { type Collector, combine, optional } from '../model/collector.ts';
import type { Figures } from '../model/figures.ts';
import type { Finding } from '../model/finding.ts';
import type { HeldOutResult } from '../promises/held-out.ts';
import { identityCollector, subsetCollector } from '../promises/subset.ts';
import { uniqueFindings } from '../promises/unique.ts';
import type { Dataset } from './dataset.ts';
import { promiseCollector, requireSubjects } from './promises.ts';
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
  const claims = claimCollector(config.licenses.texts);
  const identities = optional(Object.values(config.sets).some(({ subset }) => subset) && identityCollector);
  const collector = combine({
    claims,
    identities,
    headers: foreignHeaders,
    kept: await promiseCollector(root, dataset),
  });
  const { figures, coverage, duplicates, digests, extra, sets } = await survey(dataset, collector, {
    mayBeEmpty,
    forSet: (name, corpus): Collector<unknown, { claims: Claim[]; strays?: Finding[] }> =>
      combine({
        claims,
        strays: optional(Boolean(config.sets[name]?.subset) && subsetCollector(name, corpus.identities ?? new Set())),
      }),
  });
  if (figures.records > 0) requireSubjects(dataset, coverage);

  // A set's records are published too, so their projects are credited, though they add to no count.
  const setClaims = [...sets].flatMap(([name, set]) => {
    const isJudged =
      !config.sets[name]?.subset &&
      (['project', 'license', 'commit'] as const).every(
        (role) => set.coverage.roles.has(role) === coverage.roles.has(role),
      );
    return (set.extra?.claims ?? [])
      .filter((claim) => isJudged || coveringEntry(config.removed, claim))
      .map((claim) => ({ ...claim, isOutside: true }));
  });
  const { authors, doctests, splits, heldOut } = extra.kept;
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
