import { recordSettings } from '../config/record-settings.ts';
import { changesBetween, toStored } from '../ledger/counts.ts';
import { ERRATA_FILE, readErrata } from '../ledger/errata.ts';
import { formatLock } from '../ledger/lock.ts';
import { creditProjects } from '../licenses/credits.ts';
import { readPolicy } from '../licenses/policy.ts';
import { rulingFindings, unusedApprovals } from '../licenses/wording.ts';
import type { BuildReport } from '../model/api.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Plan } from '../model/plan.ts';
import { LOCK_FILE } from '../model/plan.ts';
import { loadTemplates } from '../render/templates.ts';
import { makeView } from '../render/view.ts';
import type { BaseChoice } from '../source/bases.ts';
import type { Dataset } from './dataset.ts';
import { recall, toExternal } from './external.ts';
import { afterIdentification, beforeIdentification } from './identified.ts';
import { type Licensing, type Reach, reviewLicenses } from './licensing.ts';
import { observe } from './observe.ts';
import { surveyTerritory, whyInTheWay } from './outputs.ts';
import { standingPromises } from './promises.ts';
import { publish } from './publish.ts';
import { storedFiles } from './stored-files.ts';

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
  config.toleratesLateRecords = options.isTakedown;
  const policy = readPolicy(config);
  const settings = config.external ? recordSettings(config) : undefined;
  const [templates, errata] = await Promise.all([loadTemplates(source), readErrata(source)]);
  const first = dataset.isUnseen
    ? await recall(dataset)
    : await observe(options.root, beforeIdentification(dataset), options.mayBeEmpty);

  // Any other message about such a record, even a line of a diff, could name a held-out project.
  const leaks = first.findings.filter(({ code }) => code === 'held-out-overlap');
  if (leaks.length > 0 && !options.isTakedown) {
    return {
      ...NOTHING,
      findings: leaks,
      figures: first.figures,
      digests: first.digests,
      plan: { files: new Map(), folders: [], gone: [], unknown: [] },
    };
  }

  const { inTheWay, folders, gone, usersPages } = await surveyTerritory(
    dataset,
    config.licenses.texts && first.coverage.roles.has('project'),
  );
  requireRoom(inTheWay, options);
  const licensing = await reviewLicenses(dataset, first.claims, first.coverage, policy, options);
  const { tree, lost, fetched, rulings } = licensing;

  const seen = await afterIdentification(options.root, dataset, first, rulings, options.mayBeEmpty);
  const { figures, coverage, digests, claims, corpus, heldOut } = seen;
  const broken = [...seen.findings, ...(await standingPromises(dataset, seen, { ...options, errata: errata.entries }))];
  const refusals = rulingFindings(rulings);

  const texts = tree ? config.licenses.directory : null;
  const credits = creditProjects(claims, tree?.copies ?? new Map());
  const facts = {
    config,
    figures,
    coverage,
    credits,
    texts,
    corpus,
    broken: [...refusals.filter(({ code }) => options.isTakedown && code !== 'license-unfetched'), ...broken],
  };
  // The default list refuses no identified licence, so the page must not say that it does.
  const allow = policy.isDefault && claims.some(({ license }) => license === undefined) ? null : policy.allow;
  const view = makeView({ ...facts, allow, claims, errata: errata.entries, unchecked: heldOut?.unchecked });
  const stored = await storedFiles(dataset);
  const documents = await publish(dataset, templates, view, stored, options.isTakedown);

  inTheWay.push(...usersPages.filter((path) => documents.files.has(path)));
  requireRoom(inTheWay, options);

  const counts = toStored(figures);
  const files = new Map([...(tree?.files ?? []), ...documents.files]);
  if (errata.wasConflicted) files.set(ERRATA_FILE, errata.text);
  // The lock goes last: after a killed build it still tells what the last whole one saw.
  const external = settings && toExternal(settings, stored, seen);
  files.set(
    LOCK_FILE,
    formatLock({
      corpus: digests,
      licenses: texts,
      exports: documents.exports,
      counts,
      external,
      heldOut: heldOut?.passed,
    }),
  );

  const findings = [...refusals, ...broken, ...unusedApprovals(licensing, config), ...documents.findings];
  const { unanswered, unexplainedFields } = documents;
  const prepared = { figures, digests, inTheWay, lost, fetched, unanswered, unexplainedFields };
  const plan = {
    files,
    folders,
    gone: gone.filter((path) => !files.has(path)),
    unknown: lost.map(({ folder }) => folder),
  };
  if (leaks.length > 0) return { ...prepared, plan, findings: leaks, changes: [] };
  return { ...prepared, plan, findings, changes: lock ? changesBetween(lock.figures, counts) : [] };
}

function requireRoom([obstacle]: string[], { mayOverlap }: Preparation): void {
  if (obstacle && !mayOverlap) throw new DatasheetError('in-the-way', whyInTheWay(obstacle), { file: obstacle });
}
