import { type Config, parseConfig } from '../config/config.ts';
import type { Settings } from '../config/schema.ts';
import { corpusFiles } from '../corpus/files.ts';
import { AmbiguousRole } from '../corpus/layout.ts';
import { UnreadDate } from '../corpus/unread-date.ts';
import { readPolicy, refuseClaim } from '../licenses/policy.ts';
import { combine } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures } from '../model/figures.ts';
import type { OnProgress } from '../model/progress.ts';
import type { Role } from '../model/record.ts';
import type { Dataset } from '../pipeline/dataset.ts';
import { departuresFrom } from '../pipeline/departures.ts';
import { openBases } from '../pipeline/history.ts';
import { survey } from '../pipeline/survey.ts';
import { authorMetadata } from '../promises/author-metadata.ts';
import { disjointSplits } from '../promises/disjoint-splits.ts';
import { doctests } from '../promises/doctests.ts';
import { workTree } from '../source/work-tree.ts';

/** What a first look at a corpus shows. */
export interface Inspection {
  corpus: Settings['corpus'];
  figures: Figures;
  roles: Map<Role, string[]>;
  /** What only the maintainer can settle. Until then, a build stops with the same message. */
  doubts: (AmbiguousRole | UnreadDate)[];
  /** The licences that the default allow-list refuses. */
  refused: string[];
  /** Whether the corpus keeps each promise that fits it. */
  promises: Partial<Record<keyof Config['promises'], boolean>>;
}

export async function inspect(root: string, corpus: Settings['corpus'], onProgress?: OnProgress): Promise<Inspection> {
  const source = workTree(root);
  const config = { ...parseConfig(''), corpus };
  const dataset: Dataset = {
    source,
    config,
    onProgress,
    sets: [],
    isUnseen: false,
    files: await corpusFiles(source, config),
  };
  const collectors = combine({ authors: authorMetadata, doctests, splits: disjointSplits(['project']) });
  const doubts: Inspection['doubts'] = [];

  for (;;) {
    try {
      const { figures, coverage, extra } = await survey(dataset, { collector: collectors });
      const has = (role: Role): boolean => coverage.roles.has(role);
      const promises = {
        unique: figures.duplicates === null ? undefined : figures.duplicates === 0,
        appendOnly: await isAppendOnly(root, dataset),
        noAuthorMetadata: extra.authors.length === 0,
        noDoctests: has('spec') ? extra.doctests.length === 0 : undefined,
        disjointSplits: has('project') && (figures.bySplit?.length ?? 0) > 1 ? extra.splits.length === 0 : undefined,
      };
      const policy = readPolicy(config);
      const refused = (figures.byLicense ?? []).map(({ value }) => value).filter((claim) => refuseClaim(claim, policy));
      return {
        corpus,
        figures,
        doubts,
        refused,
        promises,
        roles: new Map(Array.from(coverage.roles, ([role, { columns }]) => [role, columns])),
      };
    } catch (error) {
      if (!(error instanceof AmbiguousRole || error instanceof UnreadDate)) throw error;
      doubts.push(error);
      dataset.config.roles[error.role] = false;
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
