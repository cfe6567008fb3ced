import type { Config } from '../../dataset/config/config.ts';
import { headSource } from '../../dataset/git/head.ts';
import type { Dataset, InternalOptions } from '../../dataset/open.ts';
import { resolveMirror } from '../../dataset/open.ts';
import { citationKey } from '../../dataset/records/citation.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import type { Coverage } from '../figures/coverage.ts';
import type { WantedCitation } from '../licenses/fetch.ts';
import type { TextLookup } from '../licenses/license-text.ts';
import { isOwnLicense } from '../licenses/local-texts.ts';
import type { Policy } from '../licenses/policy.ts';
import { FetchResumeCache } from '../licenses/resume-cache.ts';
import { type LicenseReview, reviewClaims } from '../licenses/review.ts';
import { licenseFolders } from '../licenses/stored-licenses.ts';
import { readStoredTexts } from '../licenses/stored-texts.ts';

/** Where to get the licence texts that the licence folder lacks. */
export interface LicenseSources {
  mirror?: string;
  network: boolean;
  /** True for `check`, which ignores the texts that an earlier, failed build cached, because CI would not have them. */
  isCheck: boolean;
  githubToken?: string;
  retryDelayMs?: number;
}

export interface LicenseResult extends LicenseReview {
  /** How many upstream commits were fetched. */
  fetched: number;
}

export function licenseSources(options: BuildOptions & InternalOptions): LicenseSources {
  return {
    mirror: resolveMirror(options),
    network: !options.offline,
    isCheck: false,
    githubToken: options.githubToken,
    retryDelayMs: options.retryDelayMs,
  };
}

/** Whether the build writes a licence folder. */
export function shipsTexts({ licenses }: Config, { roles }: Coverage): boolean {
  return licenses.texts && roles.has('project');
}

/** Reviews the corpus's licence claims. Texts come from the licence folder, else the resume cache, else upstream. */
export async function reviewLicenses(
  dataset: Dataset,
  { claims, coverage }: CorpusCounts,
  policy: Policy,
  sources: LicenseSources,
): Promise<LicenseResult> {
  const { root, source, config, onProgress } = dataset;
  const { roles } = coverage;
  const isShipping = shipsTexts(config, coverage);
  if (isShipping && !roles.has('commit') && !roles.has('ref') && !claims.some(isOwnLicense)) {
    const remedy =
      'In datasheet.yaml, set `roles.commit` to the column that has one, or give each project a `ref` in a side table, or set `licenses: { texts: false }`.';
    throw new DatasheetError(
      'bad-config',
      `The records name projects but no commit, so no licence text can be fetched. ${remedy}`,
      claims[0]?.position,
    );
  }

  let fetched = 0;
  async function fetchAll(wanted: WantedCitation[]): Promise<Map<string, TextLookup>> {
    const resumeCache = !sources.isCheck && wanted.length > 0 ? new FetchResumeCache(root) : undefined;
    const lookups = new Map(
      Array.from((await resumeCache?.load()) ?? [], ([key, texts]): [string, TextLookup] => [
        key,
        { status: 'found', texts },
      ]),
    );
    const rest = wanted.filter((citation) => !lookups.has(citationKey(citation)));
    if (rest.length === 0 || !(sources.network || sources.mirror)) return lookups;
    const commits = new Set(rest.map(({ project, commit }) => citationKey({ project, commit }))).size;
    const { fetchTexts } = await import('../licenses/fetch.ts');
    const found = await fetchTexts(rest, {
      config,
      mirror: sources.mirror,
      githubToken: sources.githubToken,
      retryDelayMs: sources.retryDelayMs,
      resumeCache,
      onProgress,
    });
    fetched += commits;
    return new Map([...lookups, ...found]);
  }

  async function lookUp(lacking: WantedCitation[], outdated: WantedCitation[]): Promise<Map<string, TextLookup>> {
    const lookups = await fetchAll(lacking);
    // Outdated texts are still usable, so a network error while refreshing them does not fail the build.
    const renewed = await fetchAll(outdated).catch((error) => {
      if (error instanceof DatasheetError && error.code === 'network') return [];
      throw error;
    });
    return new Map([...lookups, ...renewed]);
  }

  const stored = await readStoredTexts(source, isShipping ? licenseFolders(dataset) : [], () => headSource(root));
  const review = await reviewClaims(claims, {
    config,
    policy,
    source,
    stored,
    lookUp,
    shipsTexts: isShipping,
    hasClaims: roles.has('license'),
  });
  // `check` reports an edited or deleted licence text as drift, so do not also report it as unfetched.
  const reviewed = review.reviewed.filter(
    ({ outcome }) => !(sources.isCheck && outcome.status === 'unfetched' && outcome.isStoredTextMissing),
  );
  return { ...review, reviewed, fetched };
}
