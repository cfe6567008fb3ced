import type { Config } from '../../../dataset/config/config.ts';
import { reportFailure } from '../../../dataset/failures.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { CorpusOutline } from '../../../dataset/promises/promise.ts';
import { promisesThatAreOn } from '../../../dataset/promises/table.ts';
import type { Duplicates } from '../../../dataset/records/duplicates.ts';
import type { Figures } from '../../../dataset/records/figures.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import { violationFinding } from '../../../dataset/report/finding.ts';
import { readHeldOutMarks } from '../../../dataset/storage/formats/lock.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct } from '../../../dataset/text/order.ts';
import type { LicenseClaim } from '../../licenses/claims.ts';
import type { Coverage } from '../coverage.ts';
import { findRepeats } from '../duplicates/repeats.ts';
import { type OverlapResults, pathDigest } from '../overlap/comparisons.ts';
import { computeFigures } from './compute-figures.ts';
import { type CountedFiles, changedFiles, findRawDigests } from './external-files.ts';
import type { HeldOutResult } from './held-out.ts';
import { judgeHeldOut, loadHeldOut, requireCommonRole } from './held-out.ts';
import { selectSetClaims } from './set-claims.ts';

const STAGE_OR_DOWNLOAD =
  'Stage the version that is on the disk, or download the staged one and run `datasheet build`.';

/** Everything that a build needs from the records. If an external corpus is absent, this is restored from the lock. */
export interface CorpusCounts extends CountedFiles {
  figures: Figures;
  coverage: Coverage;
  /** The paths of the corpus files, not including the sets' files. */
  corpus: string[];
  claims: LicenseClaim[];
  /** The sets whose projects are not credited, and whose licences are not reviewed in full. */
  unreviewedSets: string[];
  /** For each overlap among the figures, a hash of the records that were compared. */
  compared: Record<string, string>;
  heldOut?: Omit<HeldOutResult, 'findings'>;
  findings: Finding[];
}

/** Reads the corpus and its sets, computing the figures and running the checks on each record. */
export async function countCorpus(dataset: Dataset, mayBeEmpty = false): Promise<CorpusCounts> {
  const { source, records = source, config } = dataset;
  const { heldOut: file } = config.promises;
  const privateKeys = await loadHeldOut(dataset);
  const computed = await computeFigures(dataset, { mayBeEmpty, checks: { heldOut: privateKeys } });
  const { figures, coverage, duplicates, comparisons, digests, checks } = computed;
  requireComparedOnce(dataset, comparisons);
  if (figures.records > 0) requireCheckable(dataset, coverage);
  if (figures.records > 0 && privateKeys) requireCommonRole(dataset, privateKeys, coverage);

  const sets = [...computed.sets].flatMap(([name, set]) => (set.checks ? { name, ...set, ...set.checks } : []));
  const { claims: setClaims, unreviewedSets } = selectSetClaims(config, coverage, sets);
  const checked = [checks ?? [], sets].flat();
  const marks = file ? await readHeldOutMarks(source) : new Set<string>();
  const heldOut = checked.flatMap((each) => (file && each.heldOut ? judgeHeldOut(each.heldOut, file, marks) : []));
  const rawDigests = config.external ? await findRawDigests(dataset, digests) : undefined;
  const findings = [
    // A staged check may read an external corpus from the disk, while the commit will have what is in the index.
    ...(records === source ? [] : await changedFiles(dataset, { digests, rawDigests }, STAGE_OR_DOWNLOAD)),
    ...promisesThatAreOn(config.promises)
      .flatMap(({ checkDuplicates }) =>
        checkDuplicates ? allDuplicates(config, duplicates, sets).flatMap(checkDuplicates) : [],
      )
      .map(violationFinding),
    ...sets.flatMap(({ notInCorpus }) => notInCorpus ?? []),
    ...checked.flatMap(({ promises }) => promises),
    ...heldOut.flatMap((each) => each.findings),
    ...checked.flatMap(({ headers }) => headers),
    ...comparisons.findings,
  ];
  return {
    figures,
    coverage,
    digests,
    rawDigests,
    compared: comparisons.digests,
    heldOut: file
      ? {
          passed: distinct(heldOut.flatMap(({ passed }) => passed)),
          unchecked: heldOut.reduce((sum, { unchecked }) => sum + unchecked, 0),
        }
      : undefined,
    corpus: dataset.files.map(({ path }) => path),
    claims: [...(checks?.claims ?? []), ...setClaims],
    unreviewedSets,
    findings,
  };
}

/** Fails if a corpus under `compare` is absent and no build has ever seen it, since its path may be mistyped. */
function requireComparedOnce({ config, lock, failures }: Dataset, { figures }: OverlapResults): void {
  const wasSeen = (name: string): boolean => lock?.compared?.[name]?.startsWith(pathDigest(config, name)) ?? false;
  const unseen = Object.keys(figures).find((name) => figures[name] === null && !wasSeen(name));
  if (unseen === undefined) return;
  const message = `There is no corpus at ${config.compare[unseen]}. Download it, or correct \`compare.${unseen}\`.`;
  reportFailure(failures, new DatasheetError('bad-config', message, config.placeOf('compare', unseen)));
}

/** Finds the duplicates across the corpus and the sets that have their own records, and then within each subset. */
function allDuplicates(
  config: Config,
  corpus: Duplicates,
  sets: { name: string; duplicates: Duplicates }[],
): Duplicates[] {
  const ofSets = (isSubset: boolean): Duplicates[] =>
    sets.filter(({ name }) => config.sets[name]?.subset === isSubset).map(({ duplicates }) => duplicates);
  const others = ofSets(false);
  const joint = others.length === 0 ? corpus : findRepeats([corpus, ...others].flatMap(({ batches }) => batches));
  return [joint, ...ofSets(true)];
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
