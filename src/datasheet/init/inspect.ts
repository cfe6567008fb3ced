import { type Config, parseConfig } from '../../dataset/config/config.ts';
import type { RoleSetting, Settings } from '../../dataset/config/schema.ts';
import { corpusFiles } from '../../dataset/corpus/files.ts';
import { AmbiguousRecordsError } from '../../dataset/corpus/json/detect.ts';
import { AmbiguousRoleError } from '../../dataset/corpus/layout.ts';
import { readRecordFields } from '../../dataset/corpus/record-fields.ts';
import { UnreadableDateError } from '../../dataset/corpus/unreadable-date.ts';
import { UnusableRoleError } from '../../dataset/corpus/unusable-role.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Collector, combine, countingSteps, keySet } from '../../dataset/records/collector.ts';
import type { Figures } from '../../dataset/records/figures.ts';
import { defaultUrl } from '../../dataset/records/project.ts';
import type { Role } from '../../dataset/records/record.ts';
import type { OnProgress } from '../../dataset/report/progress.ts';
import { distinct } from '../../dataset/text/order.ts';
import { showPlace } from '../../dataset/text/position.ts';
import { computeFigures } from '../figures/compute/compute-figures.ts';
import { readPolicy, refuseClaim } from '../licenses/policy.ts';
import { chooseBreakdowns } from './breakdowns.ts';
import { surveyFields } from './field-paths.ts';
import { asOneGlob } from './find-corpus.ts';
import type { KeptPromises, OfferedPromise } from './offered-promises.ts';
import { keptPromises, offeredChecks, offersFor } from './offered-promises.ts';
import { RoleChoices } from './role-choices.ts';
import { sampleRecords } from './sample.ts';

/** What `init` learns about a corpus, from which it writes the config. */
export interface Inspection {
  corpus: Settings['corpus'];
  /** Set if a build could not tell by itself that each file is one record. */
  jsonRecords: Config['jsonRecords'];
  figures: Figures;
  /** For each role that some record fills, the columns that supply it. */
  roles: Map<Role, string[]>;
  /** The roles that the config must set, because a build would not find them by name. */
  settings: Partial<Record<Role, RoleSetting>>;
  /** For each role, the columns that fit but were not chosen. */
  alternatives: Map<Role, string[]>;
  rejected: RoleChoices['rejected'];
  /** Dates that cannot be read until the maintainer says how. Until then, a build stops with the same message. */
  unreadDates: UnreadableDateError[];
  /** The projects that have no URL to fetch their licence texts from. */
  withoutUrl: string[];
  /** The licences that the default allow-list refuses. */
  refused: string[];
  /** Whether the corpus keeps each promise that fits it. */
  promises: KeptPromises;
  /** The value with which each of those promises was tried. */
  offers: OfferedPromise[];
  /** The breakdowns, for `custom` in the config. `figures` does not have them. */
  custom: Settings['custom'];
}

/** So many JSON objects are taken to be a record each, even if they hold lists that could be the records. */
const MIN_FILES_OF_ONE_RECORD = 50;

const projectsWithoutUrl: Collector<Set<string>, Set<string>> = {
  ...keySet(() => []),
  ...countingSteps(
    (feed, visit) => feed.byRoles(['project', 'url'], visit),
    (projects, { role: { project, url } }) => {
      if (project !== undefined && (url ?? defaultUrl(project)) === undefined) projects.add(project);
    },
  ),
};

/**
 * Guesses the roles from a sample, then reads the whole corpus with them. Whenever a guess fails, it is corrected and
 * the corpus is read again.
 */
export async function inspect(root: string, named: Settings['corpus'], onProgress?: OnProgress): Promise<Inspection> {
  const source = workTree(root);
  const corpus = await asOneGlob(source, named);
  const files = await corpusFiles(source, { ...parseConfig(''), corpus });
  let base: Config = { ...parseConfig(''), corpus, recordFields: await readRecordFields(source, files) };
  const sample = await sampleRecords(source, files, base).catch((error) => {
    if (!(error instanceof AmbiguousRecordsError) || files.length < MIN_FILES_OF_ONE_RECORD) throw error;
    base = { ...base, jsonRecords: 'one' };
    return sampleRecords(source, files, base);
  });
  const choices = new RoleChoices(sample, corpus);
  const collector = combine({
    promises: offeredChecks(),
    withoutUrl: projectsWithoutUrl,
  });
  const unreadDates: Inspection['unreadDates'] = [];

  for (;;) {
    const unread = Object.fromEntries(unreadDates.map(({ role }) => [role, false]));
    const config: Config = { ...base, roles: { ...choices.settings, ...unread } };
    const dataset: Dataset = { root, source, config, onProgress, sets: [], isCorpusAbsent: false, files };
    try {
      const computed = await computeFigures(dataset, { collector });
      const { figures, coverage, extra } = computed;
      const roles = new Map(Array.from(coverage.roles, ([role, { columns }]) => [role, columns]));
      const scopedId = figures.duplicates ? choices.scopedId(roles, figures) : undefined;
      if (scopedId) {
        const scopedConfig = { ...config, roles: { ...config.roles, id: scopedId } };
        const scoped = await computeFigures({ ...dataset, config: scopedConfig }, { collector });
        if ((scoped.figures.duplicates ?? 0) < (figures.duplicates ?? 0)) {
          choices.settings.id = scopedId;
          continue;
        }
      }
      const promises = await keptPromises(computed, extra.promises);
      const policy = readPolicy(config);
      const refused = (figures.byLicense ?? []).map(({ value }) => value).filter((claim) => refuseClaim(claim, policy));
      const alternatives = new Map(Array.from(choices.columns, ([role, columns]) => [role, columns.slice(1)]));
      const { settings, rejected } = choices;
      const withoutUrl = distinct(extra.withoutUrl);
      const custom = chooseBreakdowns(await surveyFields(dataset), sample, coverage);
      return {
        corpus,
        jsonRecords: base.jsonRecords,
        custom,
        figures,
        roles,
        settings,
        alternatives,
        rejected,
        unreadDates,
        withoutUrl,
        refused,
        promises,
        offers: offersFor(computed),
      };
    } catch (error) {
      if (error instanceof AmbiguousRoleError) choices.resolveAmbiguity(error);
      else if (!(error instanceof UnreadableDateError || error instanceof UnusableRoleError)) throw error;
      else if (choices.reject(error.role, `${showPlace(error)}: ${error.message}`)) continue;
      else if (error instanceof UnreadableDateError) unreadDates.push(error);
      else throw error;
    }
  }
}
