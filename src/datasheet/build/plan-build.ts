import { reportFailure } from '../../dataset/failures.ts';
import type { BaseChoice } from '../../dataset/git/bases.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { BuildReport } from '../../dataset/report/api.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import { changesBetween } from '../../dataset/storage/formats/figures.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { countCorpus } from '../figures/compute/count-corpus.ts';
import { countsFromLock } from './counts/from-lock.ts';
import { loadHeldOut } from '../figures/compute/held-out.ts';
import { checkProjectRows } from '../figures/compute/project-rows.ts';
import { toStored } from '../figures/stored-form.ts';
import { collectFindings } from './findings.ts';
import { afterIdentification, awaitsIdentification, beforeIdentification } from './identified-licenses.ts';
import { readInputs } from './inputs.ts';
import { makePlan } from './make-plan.ts';
import { findExistingOutputs, whyInTheWay } from './plan/existing-outputs.ts';
import type { Plan } from './plan/plan.ts';
import { render } from './render.ts';
import type { LicenseResult, LicenseSources } from './review-licenses.ts';
import { reviewLicenses, shipsTexts } from './review-licenses.ts';
import type { Rule } from './rules.ts';
import { isAboutPrivacy, withoutHeldOutRecords } from './takedown.ts';

/** The planning options that differ between `build`, `check` and the rebuild after an edit. */
interface BuildMode extends LicenseSources, BaseChoice {
  rule: Rule;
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
  const inputs = await readInputs(opened);
  const whole = await count(opened, mode);
  const heldOut = await loadHeldOut(opened);
  const rowFindings = await checkProjectRows(opened, heldOut);
  const overlaps = [...whole.findings, ...rowFindings].filter(isOverlap);
  const hasOverlap = overlaps.length > 0;
  if (hasOverlap && !mode.rule.writesDespiteErrors) return onlyFindings(overlaps, whole);
  const dataset = hasOverlap ? withoutHeldOutRecords(opened, heldOut) : opened;
  const firstPass = hasOverlap ? await count(dataset, { ...mode, mayBeEmpty: true }) : whole;

  const existing = await findExistingOutputs(dataset, shipsTexts(dataset.config, firstPass.coverage));
  requireNothingInTheWay(dataset, existing.inTheWay, mode);
  const licenses = await reviewLicenses(dataset, firstPass, inputs.policy, mode);
  const counts = await afterIdentification(dataset, firstPass, licenses.reviewed, mode);
  const findings = await collectFindings(dataset, counts, licenses, { ...inputs, heldOut }, mode);
  findings.promises.push(...overlaps, ...rowFindings.filter((each) => !isOverlap(each)));
  const rendered = await render(dataset, { inputs, counts, licenses, findings, rule: mode.rule });
  const { plan, inTheWay } = makePlan(dataset, {
    inputs,
    counts,
    licenses,
    rendered,
    existing,
    mayOverwrite: mode.mayOverwrite,
  });
  requireNothingInTheWay(dataset, inTheWay, mode);

  const all = [
    ...findings.licenses,
    ...findings.promises,
    ...findings.settings,
    ...rendered.findings,
    ...(dataset.failures ?? []),
  ];
  const { figures, digests } = counts;
  const { unanswered, unexplainedFields } = rendered;
  return {
    plan,
    inTheWay,
    figures,
    digests,
    unanswered,
    unexplainedFields,
    missingTexts: licenses.missingTexts,
    fetched: licenses.fetched,
    awaitsIdentification: awaitsIdentification(licenses.reviewed),
    // Another finding, or a figure that has gone with the held-out records, could name their project.
    findings: hasOverlap ? all.filter(isAboutPrivacy) : all,
    changes: dataset.lock && !hasOverlap ? changesBetween(dataset.lock.figures, toStored(figures)) : [],
  };
}

export function isOverlap({ code }: Finding): boolean {
  return code === 'held-out-overlap';
}

function count(dataset: Dataset, { mayBeEmpty }: BuildMode): Promise<CorpusCounts> {
  return dataset.isCorpusAbsent ? countsFromLock(dataset) : countCorpus(beforeIdentification(dataset), mayBeEmpty);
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
