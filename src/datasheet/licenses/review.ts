import { posix } from 'node:path';
import type { Config } from '../../dataset/config/config.ts';
import { coveringEntry } from '../../dataset/config/removed.ts';
import type { Source } from '../../dataset/git/source.ts';
import { type Citation, citationKey } from '../../dataset/records/citation.ts';
import type { IndexEntry } from '../../dataset/storage/formats/license-index.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { RULES_REVISION } from './choose-files.ts';
import type { LicenseClaim } from './claims.ts';
import { projectFolder } from './copy-names.ts';
import type { WantedCitation } from './fetch.ts';
import { type LicenseJudgement, memoizedJudge } from './judge.ts';
import type { LicenseText, TextLookup } from './license-text.ts';
import { isOwnLicense, localText } from './local-texts.ts';
import { type ClaimRefusal, type Policy, refuseClaim } from './policy.ts';
import type { StoredLicenseTexts } from './stored-texts.ts';
import { LicenseReader } from './text/reader.ts';
import { type CitedTexts, type LicenseTree, planTree } from './tree.ts';

/** The result of checking one licence claim. */
type ClaimOutcome =
  | { status: 'accepted' | 'local' }
  | { status: 'removed'; entry: string }
  | { status: 'not-allowed'; refusal: ClaimRefusal }
  | Exclude<TextLookup, { status: 'found' }>
  | LicenseJudgement;

export interface ReviewedClaim {
  claim: LicenseClaim;
  outcome: ClaimOutcome;
  /** The texts at the cited commit, if they have been read. */
  texts?: LicenseText[];
}

export interface LicenseReview {
  reviewed: ReviewedClaim[];
  /** Absent when no texts are shipped. */
  tree?: LicenseTree;
  /** Texts that the licence index lists but that were neither on disk nor fetched, each with its project's folder. */
  missingTexts: { path: string; folder: string }[];
  /** The digests under `licenses.approved` that match a cited text. */
  usedApprovals: Set<string>;
}

interface ReviewInput {
  config: Config;
  policy: Policy;
  source: Source;
  stored: StoredLicenseTexts;
  /** Whether the corpus names licences at all. */
  hasClaims: boolean;
  shipsTexts: boolean;
  /**
   * Fetches licence texts. `lacking` are the citations with no stored texts. `outdated` have stored texts that older
   * rules chose, which stay in use if fetching fails. A lacking citation that the result omits counts as unfetched.
   */
  lookUp(lacking: WantedCitation[], outdated: WantedCitation[]): Promise<Map<string, TextLookup>>;
}

/**
 * Checks every licence claim and plans the licence folder. Texts are fetched only for claims that the policy allows.
 */
export async function reviewClaims(claims: LicenseClaim[], input: ReviewInput): Promise<LicenseReview> {
  const { config, policy, stored } = input;
  const reviewed = claims.map((claim) => ({ claim, outcome: checkPolicy(claim, input) }));
  const review: LicenseReview = { reviewed, missingTexts: [], usedApprovals: new Set() };
  if (!input.shipsTexts) return review;

  // A module on its own has no project, and so no texts.
  const ofProjects = reviewed.filter(({ claim }) => claim.project !== undefined);
  const citedTexts = await resolveLocalClaims(ofProjects, input);
  const isOutdated = (key: string): boolean => (stored.entries.get(key)?.rules ?? RULES_REVISION) < RULES_REVISION;
  const cited = selectCitedClaims(ofProjects).map(({ reviewedClaim, citation }) => {
    // Older rules did not look at a record's files, so their one entry stands for all the records of a commit.
    const wholeCommit = { ...citation, locations: undefined };
    const isOld = !stored.entries.has(citationKey(citation)) && isOutdated(citationKey(wholeCommit));
    const storedAs = isOld ? wholeCommit : citation;
    return { reviewedClaim, citation, storedAs, storedTexts: stored.textsOf(citationKey(storedAs)) };
  });
  const needed = cited.filter(({ reviewedClaim }) => reviewedClaim.outcome.status === 'accepted');
  const toWanted = ({ reviewedClaim, citation }: (typeof cited)[number]): WantedCitation => ({
    ...citation,
    url: reviewedClaim.claim.url,
  });
  const fetched = await input.lookUp(
    needed.filter(({ storedTexts }) => !storedTexts).map(toWanted),
    needed.filter(({ storedTexts, storedAs }) => storedTexts && isOutdated(citationKey(storedAs))).map(toWanted),
  );

  const reader = await LicenseReader.load();
  const judgeOnce = memoizedJudge(policy, reader);
  const missingTexts = new Map<string, IndexEntry>();
  for (const { reviewedClaim, citation, storedAs, storedTexts } of cited) {
    const [key, answer] = [citationKey(storedAs), fetched.get(citationKey(citation))];
    const entry = stored.entries.get(key);
    const isStoredTextMissing = entry?.texts.some(({ sha256 }) => !stored.has(sha256));
    const usesStored = storedTexts !== undefined && answer?.status !== 'found';
    const lookup: TextLookup = usesStored
      ? { status: 'found', texts: storedTexts }
      : (answer ?? { status: 'unfetched', isStoredTextMissing });
    if (reviewedClaim.outcome.status === 'accepted')
      reviewedClaim.outcome = lookup.status === 'found' ? judgeOnce(reviewedClaim.claim.license, lookup.texts) : lookup;
    for (const { sha256 } of lookup.status === 'found' ? lookup.texts : (entry?.texts ?? [])) {
      if (policy.approved.has(sha256)) review.usedApprovals.add(sha256);
    }
    if (lookup.status === 'found') {
      reviewedClaim.texts = lookup.texts;
      const ids = 'standard' in reviewedClaim.outcome ? reviewedClaim.outcome.standard : [];
      const standard = new Map(
        ids.map((id) => [id, reader.standardTexts.standardText(id) ?? ''] as const).filter(([, text]) => text),
      );
      const rules = usesStored && isOutdated(key) ? entry?.rules : undefined;
      const listedAs = usesStored ? storedAs : citation;
      citedTexts.push({ ...listedAs, texts: lookup.texts, standard, rules, dates: reviewedClaim.claim.dates });
    } else if (entry) missingTexts.set(key, entry);
  }

  const { directory } = config.licenses;
  review.tree = planTree(directory, citedTexts, [...missingTexts.values()], stored, reader);
  review.missingTexts = [...missingTexts.values()].flatMap(({ project, texts }) =>
    texts
      .filter(({ sha256 }) => !stored.has(sha256))
      .map(({ copy }) => ({
        path: posix.join(directory, copy),
        folder: posix.join(directory, projectFolder(project)),
      })),
  );
  return review;
}

/** Marks as `local` each `LicenseRef-` claim whose text is in the dataset's folder, and returns those texts. */
async function resolveLocalClaims(claims: ReviewedClaim[], { source, config }: ReviewInput): Promise<CitedTexts[]> {
  const citedTexts: CitedTexts[] = [];
  for (const reviewedClaim of claims.filter(
    ({ claim, outcome }) => outcome.status === 'accepted' && isOwnLicense(claim),
  )) {
    const text = await localText(source, config, reviewedClaim.claim);
    if (!text) continue;
    reviewedClaim.outcome = { status: 'local' };
    citedTexts.push({
      project: reviewedClaim.claim.project ?? '',
      commit: '',
      texts: [text],
      standard: new Map(),
      isLocal: true,
    });
  }
  return citedTexts;
}

/**
 * Returns the claims that cite a commit, apart from local and removed ones. Marks an accepted claim that cites no
 * commit as `missing`.
 */
function selectCitedClaims(claims: ReviewedClaim[]): { reviewedClaim: ReviewedClaim; citation: Citation }[] {
  return claims.flatMap((reviewedClaim) => {
    const { claim, outcome } = reviewedClaim;
    if (outcome.status === 'local' || outcome.status === 'removed') return [];
    const citation = citationOf(claim);
    if (citation) return { reviewedClaim, citation };
    const reason = isOwnLicense(claim) ? 'its id has no file under `licenses.local`' : 'no commit is cited';
    if (outcome.status === 'accepted') reviewedClaim.outcome = { status: 'missing', reason };
    return [];
  });
}

/** Checks a claim against `removed` and the allow-list, which need no licence text. */
function checkPolicy(claim: LicenseClaim, { config, policy, hasClaims, shipsTexts }: ReviewInput): ClaimOutcome {
  const entry = coveringEntry(config.removed, claim);
  if (entry !== undefined) return { status: 'removed', entry };
  if (claim.project !== undefined && escapesFolder(claim.project)) {
    const message = `The project ${quoted(claim.project)} is a path, not a name. Write it as OWNER/NAME, or as its repository's URL.`;
    throw new DatasheetError('bad-input', message, claim.position);
  }
  // A record that names no licence is judged once its texts have been read.
  const isJudgedNow = claim.license !== undefined || (hasClaims && !(shipsTexts && claim.project !== undefined));
  const refusal = isJudgedNow ? refuseClaim(claim.license, policy) : undefined;
  return refusal ? { status: 'not-allowed', refusal } : { status: 'accepted' };
}

/** Returns what a claim cites, or undefined if it lacks a project or commit. Throws if the commit is malformed. */
export function citationOf({ project, commit, isRef, file, locations, position }: LicenseClaim): Citation | undefined {
  if (project === undefined || commit === undefined) return undefined;
  if ((isRef ? /^(?!.*\.\.)\w[\w./+@-]*$/ : /^[\da-f]{7,64}$/).test(commit))
    return { project, commit, file, locations };
  if (isRef)
    throw new DatasheetError(
      'bad-input',
      `${quoted(commit)} is not a tag, a branch or a commit id. Correct the project's ref.`,
      position,
    );
  throw new DatasheetError(
    'bad-input',
    `${quoted(commit)} is not a commit id. Give the commit's hexadecimal id.`,
    position,
  );
}
