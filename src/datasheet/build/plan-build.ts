import { LOCK_FILE } from '../../dataset/config/output-files.ts';
import { reportFailure } from '../../dataset/failures.ts';
import type { BaseChoice } from '../../dataset/git/bases.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { Fields } from '../../dataset/records/record.ts';
import type { BuildReport } from '../../dataset/report/api.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { ERRATA_FILE } from '../../dataset/storage/formats/errata.ts';
import { changesBetween } from '../../dataset/storage/formats/figures.ts';
import { formatLock } from '../../dataset/storage/formats/lock.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { checkProjectRows } from '../figures/compute/project-rows.ts';
import { toStored } from '../figures/stored-form.ts';
import { licenseFindings, unusedApprovals } from '../licenses/findings.ts';
import { OutdatedNumbers } from '../render/typed-numbers/outdated.ts';
import { countSourceOf } from './counts/choose.ts';
import { toExternal } from './counts/from-lock.ts';
import { datasetFindings } from './findings.ts';
import { awaitsIdentification, identifiedLicenses } from './identified-licenses.ts';
import { readInputs } from './inputs.ts';
import { findExistingOutputs, whyInTheWay } from './plan/existing-outputs.ts';
import type { Plan } from './plan/plan.ts';
import { renderOutputs } from './render-outputs.ts';
import type { LicenseResult, LicenseSources } from './review-licenses.ts';
import { reviewLicenses, shipsTexts } from './review-licenses.ts';
import type { BuildRule } from './rules.ts';
import { isAboutPrivacy, withoutHeldOutRecords } from './takedown.ts';

/** The planning options that differ between `build`, `check` and the rebuild after an edit. */
interface BuildMode extends LicenseSources, BaseChoice {
  rule: BuildRule;
  /** Whether the plan may replace a user's file that is where an output must go. If not, such a file is a failure. */
  mayOverwrite: boolean;
  /** Whether the corpus may have no records, as after an edit that removed them all. */
  mayBeEmpty?: boolean;
}

/** Everything that a build knows before it writes. */
export interface PlannedBuild
  extends Pick<BuildReport, 'findings' | 'changes' | 'figures' | 'fetched' | 'unanswered' | 'unexplainedFields'> {
  plan: Plan;
  /** The user's files and folders that are where an output must go. */
  inTheWay: string[];
  /** Each corpus file's sha256. */
  digests: Map<string, string>;
  /** The licence texts that the index lists but that are missing or altered, and were not fetched again. */
  missingTexts: LicenseResult['missingTexts'];
  /** Whether some record names no licence and its text is not yet fetched, so that the licence figures will change. */
  awaitsIdentification: boolean;
}

/** Works out every output and every finding. `build` then writes the plan, and `check` compares it. */
export async function planBuild(opened: Dataset, mode: BuildMode): Promise<PlannedBuild> {
  const { config, lock } = opened;
  const { rule, mayBeEmpty, mayOverwrite } = mode;
  const source = countSourceOf(opened);
  const inputs = await readInputs(opened);
  const whole = await source.count(opened, mayBeEmpty);
  const rowFindings = await checkProjectRows(opened);
  const overlaps = [...whole.findings, ...rowFindings].filter(isHeldOutOverlap);
  const hasOverlap = overlaps.length > 0;
  if (hasOverlap && !rule.writesDespiteErrors) return onlyFindings(overlaps, whole);
  const dataset = hasOverlap ? await withoutHeldOutRecords(opened) : opened;
  const firstPass = hasOverlap ? await source.count(dataset, true) : whole;

  const existing = await findExistingOutputs(dataset, shipsTexts(config, firstPass.coverage));
  requireNothingInTheWay(dataset, existing.inTheWay, mode);
  const licenses = await reviewLicenses(dataset, firstPass, inputs.policy, mode);
  const counts = await source.withLicenses(dataset, firstPass, identifiedLicenses(licenses.reviewed), mayBeEmpty);
  const ofLicenses = licenseFindings(licenses.reviewed);
  const ofDataset = [
    ...(await datasetFindings(dataset, counts, inputs.errata, mode)),
    ...overlaps,
    ...rowFindings.filter((each) => !isHeldOutOverlap(each)),
  ];
  // Unless they are written, outputs that reflect licence errors would only add drift to the report.
  const disproving = [...(rule.writesDespiteErrors ? ofLicenses : []), ...ofDataset];
  const stored = toStored(counts.figures);
  const changes = lock ? changesBetween(lock.figures, stored) : [];
  const outdated = new OutdatedNumbers(
    lock?.outdated ?? [],
    changes.length > 0 ? (lock?.figures as Fields) : undefined,
  );
  const rendered = await renderOutputs(dataset, {
    ...inputs,
    ...licenses,
    counts,
    findings: disproving,
    outdated,
  });

  const files = new Map([...(licenses.tree?.files ?? []), ...rendered.files]);
  if (inputs.errata.wasConflicted) files.set(ERRATA_FILE, inputs.errata.text);
  const newLock = formatLock({
    corpus: counts.digests,
    licenses: licenses.tree ? config.licenses.directory : null,
    // Listing a user's file that stays in an export's place would let the next build overwrite it.
    exports: rendered.exports.filter((path) => mayOverwrite || !existing.inTheWay.includes(path)),
    counts: stored,
    compared: counts.compared,
    external: toExternal(config, rendered, counts),
    outdated: outdated.hashes,
    heldOut: counts.heldOut?.passed,
  });
  // The lock is written last, so that after an interrupted build it still describes the last complete one.
  files.set(LOCK_FILE, newLock);
  const inTheWay = [...existing.inTheWay, ...existing.usersPages.filter((path) => files.has(path))];
  requireNothingInTheWay(dataset, inTheWay, mode);

  const unused = unusedApprovals(licenses, config);
  const findings = [...ofLicenses, ...ofDataset, ...unused, ...rendered.findings, ...(dataset.failures ?? [])];
  return {
    plan: {
      files,
      folders: existing.folders,
      switchedOff: existing.switchedOff.filter((path) => !files.has(path)),
      notCompared: licenses.missingTexts.map(({ folder }) => folder),
    },
    inTheWay,
    figures: counts.figures,
    digests: counts.digests,
    unanswered: rendered.unanswered,
    unexplainedFields: rendered.unexplainedFields,
    missingTexts: licenses.missingTexts,
    fetched: licenses.fetched,
    awaitsIdentification: awaitsIdentification(licenses.reviewed),
    // Another finding, or a figure that has gone with the held-out records, could name their project.
    findings: hasOverlap ? findings.filter(isAboutPrivacy) : findings,
    changes: hasOverlap ? [] : changes,
  };
}

export function isHeldOutOverlap({ code }: Finding): boolean {
  return code === 'held-out-overlap';
}

/**
 * Returns an empty plan with just these findings. A held-out overlap is reported alone, because any other message or
 * diff could name the held-out project.
 */
function onlyFindings(findings: Finding[], { figures, digests }: CorpusCounts): PlannedBuild {
  const plan = { files: new Map(), folders: [], switchedOff: [], notCompared: [] };
  return {
    plan,
    findings,
    figures,
    digests,
    changes: [],
    fetched: 0,
    unanswered: [],
    unexplainedFields: [],
    inTheWay: [],
    missingTexts: [],
    awaitsIdentification: false,
  };
}

function requireNothingInTheWay({ failures }: Dataset, [file]: string[], { mayOverwrite }: BuildMode): void {
  if (file && !mayOverwrite) reportFailure(failures, new DatasheetError('in-the-way', whyInTheWay(file), { file }));
}
