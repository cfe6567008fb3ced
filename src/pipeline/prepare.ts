import { changesBetween } from '../ledger/counts.ts';
import { ERRATA_FILE, readErrata } from '../ledger/errata.ts';
import { formatLock, LOCK_FILE } from '../ledger/lock.ts';
import { claimCollector } from '../licenses/claims.ts';
import { creditProjects } from '../licenses/credits.ts';
import { readPolicy } from '../licenses/policy.ts';
import { foreignHeaders } from '../licenses/source-headers.ts';
import { rulingFindings, unusedApprovals } from '../licenses/wording.ts';
import type { BuildReport } from '../model/api.ts';
import { combine } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Plan } from '../model/plan.ts';
import { renderDocuments } from '../render/documents.ts';
import { loadTemplates } from '../render/templates.ts';
import { makeView } from '../render/view.ts';
import type { BaseChoice } from '../source/bases.ts';
import { type Licensing, type Reach, reviewLicenses } from './licensing.ts';
import { surveyTerritory, whyInTheWay } from './outputs.ts';
import { promiseCollector, promiseFindings } from './promises.ts';
import { type Dataset, survey } from './survey.ts';

export interface Preparation extends Reach, BaseChoice {
  /** Whether to go on when the user's own files are where the outputs belong. */
  mayOverlap: boolean;
  mayBeEmpty?: boolean;
  /** Then even a template that fails only leaves its own document as it was. */
  isTakedown?: boolean;
}

/** Everything that a build knows before it writes. */
export interface Prepared
  extends Pick<BuildReport, 'findings' | 'changes' | 'figures' | 'fetched' | 'unanswered' | 'unexplainedFields'> {
  plan: Plan;
  inTheWay: string[];
  digests: Map<string, string>;
  lost: Licensing['lost'];
}

const NOTHING = { changes: [], fetched: 0, unanswered: [], unexplainedFields: [], inTheWay: [], lost: [] };

/** config → records → collectors → figures, findings → render → plan. `build` and `check` differ only after it. */
export async function prepare(dataset: Dataset, options: Preparation): Promise<Prepared> {
  const { source, config, lock } = dataset;
  const policy = readPolicy(config);
  const [templates, errata] = await Promise.all([loadTemplates(source), readErrata(source)]);
  const collectors = {
    claims: claimCollector(config.licenses.texts),
    headers: foreignHeaders,
    kept: await promiseCollector(options.root, dataset),
  };
  const surveyed = await survey(dataset, combine(collectors), options.mayBeEmpty);
  const { figures, coverage, digests } = surveyed;
  const { claims, headers, kept } = surveyed.extra;

  // Any other message about such a record, even a line of a diff, could name a held-out project.
  const leaks = kept.heldOut?.findings.filter(({ code }) => code === 'held-out-overlap') ?? [];
  if (leaks.length > 0 && !options.isTakedown) {
    return {
      ...NOTHING,
      findings: leaks,
      figures,
      digests,
      plan: { files: new Map(), folders: [], gone: [], unknown: [] },
    };
  }
  const broken = await promiseFindings(dataset, surveyed, kept, { ...options, errata: errata.entries });

  const { inTheWay, ...territory } = await surveyTerritory(
    dataset,
    config.licenses.texts && coverage.roles.has('project'),
  );
  if (inTheWay[0] && !options.mayOverlap)
    throw new DatasheetError('in-the-way', whyInTheWay(inTheWay[0]), { file: inTheWay[0] });
  const licensing = await reviewLicenses(dataset, claims, coverage, policy, options);
  const { tree, lost, fetched } = licensing;
  // To a check, a text that has been edited or deleted is drift, and is reported as that alone.
  const rulings = licensing.rulings.filter(
    ({ verdict }) => !(options.isCheck && verdict.status === 'unfetched' && verdict.isLost),
  );

  const texts = tree ? config.licenses.directory : null;
  const credits = creditProjects(claims, tree?.copies ?? new Map());
  const facts = { config, figures, coverage, credits, texts, corpus: [...digests.keys()], allow: policy.allow };
  const view = makeView({ ...facts, errata: errata.entries, unchecked: kept.heldOut?.unchecked, broken });
  const {
    files: documents,
    findings: remarks,
    ...questions
  } = renderDocuments(templates, view, config, options.isTakedown);

  const files = new Map([...(tree?.files ?? []), ...documents]);
  if (errata.wasConflicted) files.set(ERRATA_FILE, errata.text);
  // The lock goes last: after a killed build it still tells what the last whole one saw.
  const newLock = formatLock({ corpus: digests, licenses: texts, figures, heldOut: kept.heldOut?.passed });
  files.set(LOCK_FILE, newLock);

  return {
    plan: { files, ...territory, unknown: lost.map(({ folder }) => folder) },
    findings:
      leaks.length > 0
        ? leaks
        : [...rulingFindings(rulings), ...broken, ...headers, ...unusedApprovals(licensing, config), ...remarks],
    changes: lock && leaks.length === 0 ? changesBetween(lock.figures, JSON.parse(newLock).figures) : [],
    ...{ figures, digests, inTheWay, lost, fetched, ...questions },
  };
}
