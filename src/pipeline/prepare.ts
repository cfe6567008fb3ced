import { changesBetween } from '../ledger/counts.ts';
import { formatLock, LOCK_FILE } from '../ledger/lock.ts';
import { claimCollector } from '../licenses/claims.ts';
import { creditProjects } from '../licenses/credits.ts';
import { readPolicy } from '../licenses/policy.ts';
import { foreignHeaders } from '../licenses/source-headers.ts';
import { headerFinding, rulingFindings, unusedApprovals } from '../licenses/wording.ts';
import { combine } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Change, Figures } from '../model/figures.ts';
import type { Finding } from '../model/finding.ts';
import type { Plan } from '../model/plan.ts';
import type { Question } from '../model/questions.ts';
import { uniqueFindings } from '../promises/unique.ts';
import { renderDocuments } from '../render/documents.ts';
import { unusedMeanings } from '../render/field-table.ts';
import { loadTemplates } from '../render/templates.ts';
import { makeView } from '../render/view.ts';
import { type Licensing, type Reach, reviewLicenses } from './licensing.ts';
import { surveyTerritory, whyInTheWay } from './outputs.ts';
import { type Dataset, survey } from './survey.ts';

export interface Preparation extends Reach {
  /** Whether to go on when the user's own files are where the outputs belong. */
  mayOverlap: boolean;
  mayBeEmpty?: boolean;
  /** Then even a template that fails only leaves its own document as it was. */
  isTakedown?: boolean;
}

/** Everything that a build knows before it writes. */
export interface Prepared {
  plan: Plan;
  inTheWay: string[];
  findings: Finding[];
  changes: Change[];
  figures: Figures;
  digests: Map<string, string>;
  licensing: Licensing;
  unanswered: Question[];
  unexplainedFields: string[];
}

/** config → records → collectors → figures, findings → render → plan. `build` and `check` differ only after it. */
export async function prepare(dataset: Dataset, options: Preparation): Promise<Prepared> {
  const { source, config, lock } = dataset;
  const policy = readPolicy(config);
  const templates = await loadTemplates(source);
  const collectors = combine({ claims: claimCollector(config.licenses.texts), headers: foreignHeaders });
  const { figures, coverage, duplicates, digests, extra } = await survey(dataset, collectors, options.mayBeEmpty);

  const { inTheWay, ...territory } = await surveyTerritory(
    dataset,
    config.licenses.texts && coverage.roles.has('project'),
  );
  if (inTheWay[0] && !options.mayOverlap)
    throw new DatasheetError('in-the-way', whyInTheWay(inTheWay[0]), { file: inTheWay[0] });

  const licensing = await reviewLicenses(dataset, extra.claims, coverage, policy, options);
  const texts = licensing.tree ? config.licenses.directory : null;
  const credits = creditProjects(extra.claims, licensing.tree?.copies ?? new Map());
  const view = makeView({
    config,
    figures,
    coverage,
    credits,
    texts,
    corpus: [...digests.keys()],
    allow: policy.allow,
  });

  const files = new Map(licensing.tree?.files);
  const documents = renderDocuments(templates, view, config, options.isTakedown);
  for (const [path, text] of documents.files) files.set(path, text);
  // The lock goes last: after a killed build it still tells what the last whole one saw.
  const newLock = formatLock({ corpus: digests, licenses: texts, figures });
  files.set(LOCK_FILE, newLock);

  // To a check, a text that has been edited or deleted is drift, and is reported as that alone.
  const rulings = licensing.rulings.filter(
    ({ verdict }) => !(options.isCheck && verdict.status === 'unfetched' && verdict.isLost),
  );
  return {
    plan: { files, ...territory, unknown: licensing.lost.map(({ folder }) => folder) },
    inTheWay,
    findings: [
      ...documents.findings,
      ...rulingFindings(rulings),
      ...(config.promises.unique ? uniqueFindings(duplicates) : []),
      ...extra.headers.map(headerFinding),
      ...unusedApprovals(licensing, config),
      ...unusedMeanings(figures.fields, config),
    ],
    changes: lock ? changesBetween(lock.figures, JSON.parse(newLock).figures) : [],
    figures,
    digests,
    licensing,
    unanswered: documents.unanswered,
    unexplainedFields:
      config.outputs.datasheet && !config.omit.includes('fields')
        ? view.page.fields.flatMap(({ names, meaning }) => (meaning ? [] : names))
        : [],
  };
}
