import { type Config, parseConfig } from '../config/config.ts';
import type { RoleSetting, Settings } from '../config/schema.ts';
import { corpusFiles } from '../corpus/files.ts';
import { AmbiguousRole } from '../corpus/layout.ts';
import { readRecordFields } from '../corpus/record-fields.ts';
import { UnreadDate } from '../corpus/unread-date.ts';
import { UnusableRole } from '../corpus/unusable-role.ts';
import { readPolicy, refuseClaim } from '../licenses/policy.ts';
import { type Collector, combine, counting, keySet } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures } from '../model/figures.ts';
import { distinct } from '../model/order.ts';
import { showPlace } from '../model/position.ts';
import type { OnProgress } from '../model/progress.ts';
import { defaultUrl } from '../model/project.ts';
import type { Role } from '../model/record.ts';
import type { Dataset } from '../pipeline/dataset.ts';
import { departuresFrom } from '../pipeline/departures.ts';
import { openBases } from '../pipeline/history.ts';
import { survey } from '../pipeline/survey.ts';
import { authorMetadata } from '../promises/author-metadata.ts';
import { disjointSplits } from '../promises/disjoint-splits.ts';
import { doctests } from '../promises/doctests.ts';
import { workTree } from '../source/work-tree.ts';
import { idsRestart } from './file-roles.ts';
import { RoleChoices } from './role-choices.ts';
import { sampleRecords } from './sample.ts';

/** What a first look at a corpus shows. */
export interface Inspection {
  corpus: Settings['corpus'];
  figures: Figures;
  /** The columns behind each role that some record fills. */
  roles: Map<Role, string[]>;
  /** The roles that the config must set, because a build would not find them by name. */
  settings: Partial<Record<Role, RoleSetting>>;
  /** The other columns that fit each role. */
  alternatives: Map<Role, string[]>;
  rejected: RoleChoices['rejected'];
  /** What only the maintainer can settle. Until then, a build stops with the same message. */
  doubts: UnreadDate[];
  /** The projects that have no URL to fetch their licence texts from. */
  withoutUrl: string[];
  /** The licences that the default allow-list refuses. */
  refused: string[];
  /** Whether the corpus keeps each promise that fits it. */
  promises: Partial<Record<keyof Config['promises'], boolean>>;
}

const projectsWithoutUrl: Collector<Set<string>, Set<string>> = {
  ...keySet(() => []),
  ...counting(
    (feed, visit) => feed.byRoles(['project', 'url'], visit),
    (projects, { role: { project, url } }) => {
      if (project !== undefined && (url ?? defaultUrl(project)) === undefined) projects.add(project);
    },
  ),
};

export async function inspect(root: string, corpus: Settings['corpus'], onProgress?: OnProgress): Promise<Inspection> {
  const source = workTree(root);
  const files = await corpusFiles(source, { ...parseConfig(''), corpus });
  const base: Config = { ...parseConfig(''), corpus, recordFields: await readRecordFields(source, files) };
  const sample = await sampleRecords(source, files, base);
  const choices = new RoleChoices(sample, corpus);
  const collector = combine({
    authors: authorMetadata,
    doctests,
    splits: disjointSplits(['project']),
    withoutUrl: projectsWithoutUrl,
  });
  const doubts: Inspection['doubts'] = [];

  for (;;) {
    const unread = Object.fromEntries(doubts.map(({ role }) => [role, false]));
    // A survey keeps the order of dates that it finds, which must not outlast a column that is then rejected.
    const config: Config = { ...base, dates: {}, roles: { ...choices.settings, ...unread } };
    const dataset: Dataset = { source, config, onProgress, sets: [], isUnseen: false, files };
    try {
      const { figures, coverage, extra } = await survey(dataset, { collector });
      const roles = new Map(Array.from(coverage.roles, ([role, { columns }]) => [role, columns]));
      const [id, otherId] = roles.get('id') ?? [];
      if (figures.duplicates && id !== undefined && otherId === undefined && idsRestart(sample, id)) {
        choices.settings.id = { from: ['$file', id] };
        continue;
      }
      const promises = {
        unique: figures.duplicates === null ? undefined : figures.duplicates === 0,
        appendOnly: await isAppendOnly(root, dataset),
        noAuthorMetadata: extra.authors.length === 0,
        noDoctests: roles.has('spec') ? extra.doctests.length === 0 : undefined,
        disjointSplits:
          roles.has('project') && (figures.bySplit?.length ?? 0) > 1 ? extra.splits.length === 0 : undefined,
      };
      const policy = readPolicy(config);
      const refused = (figures.byLicense ?? []).map(({ value }) => value).filter((claim) => refuseClaim(claim, policy));
      const alternatives = new Map(Array.from(choices.columns, ([role, columns]) => [role, columns.slice(1)]));
      const { settings, rejected } = choices;
      const withoutUrl = distinct(extra.withoutUrl);
      return { corpus, figures, roles, settings, alternatives, rejected, doubts, withoutUrl, refused, promises };
    } catch (error) {
      if (error instanceof AmbiguousRole) choices.settle(error);
      else if (!(error instanceof UnreadDate || error instanceof UnusableRole)) throw error;
      else if (choices.reject(error.role, `${showPlace(error)}: ${error.message}`)) continue;
      else if (error instanceof UnreadDate) doubts.push(error);
      else throw error;
    }
  }
}

/** Whether neither the last commit nor the work tree has changed a record. Nothing where there is no history to ask. */
async function isAppendOnly(root: string, dataset: Dataset): Promise<boolean | undefined> {
  try {
    const bases = await openBases(root, { ci: {} });
    for (const base of bases ?? []) if ((await departuresFrom(base, dataset, [])).length > 0) return false;
    return bases && true;
  } catch (error) {
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
