import { posix } from 'node:path';
import type { Config } from '../config/config.ts';
import { type Citation, citationKey, type LicenseText, type TextLookup } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { escapesFolder } from '../model/project.ts';
import type { Source } from '../source/source.ts';
import type { IndexEntry } from '../stored/license-index.ts';
import type { LicenseClaim } from './claims.ts';
import type { WantedCitation } from './fetch.ts';
import { type Judgement, judge } from './judge.ts';
import { isOwnLicense, localText } from './local-texts.ts';
import { projectFolder } from './names.ts';
import { type Policy, type Refusal, refuseClaim } from './policy.ts';
import { coveringEntry } from './removed.ts';
import { RULES_REVISION } from './resolve.ts';
import type { StoredLicenseTexts } from './stored-texts.ts';
import { LicenseReader } from './text/reader.ts';
import { type CitedTexts, type LicenseTree, planTree } from './tree.ts';

/** What the licence rules make of one claim. */
export type ClaimOutcome =
  | { status: 'accepted' | 'local' }
  | { status: 'removed'; entry: string }
  | { status: 'not-allowed'; refusal: Refusal }
  | Exclude<TextLookup, { status: 'found' }>
  | Judgement;

export interface ReviewedClaim {
  claim: LicenseClaim;
  outcome: ClaimOutcome;
}

export interface LicenseReview {
  reviewed: ReviewedClaim[];
  /** Absent when no texts are shipped. */
  tree?: LicenseTree;
  /** Texts that the index lists and whose bytes could not be had, and the folders that they belong in. */
  missingTexts: { path: string; folder: string }[];
  /** The approvals that some citation's text has the digest for. */
  usedApprovals: Set<string>;
}

export interface ReviewInput {
  config: Config;
  policy: Policy;
  source: Source;
  stored: StoredLicenseTexts;
  /** Whether the corpus names licences at all. */
  hasClaims: boolean;
  shipsTexts: boolean;
  /**
   * Gets what the stock lacks. A citation that it leaves out is unfetched. `outdated` are in the stock, but older rules
   * chose their texts, so they are fetched again only if that can be done.
   */
  lookUp(lacking: WantedCitation[], outdated: WantedCitation[]): Promise<Map<string, TextLookup>>;
}

/** Rules on every claim, fetching only for those that the allow-list lets in, and lays out the tree. */
export async function reviewClaims(claims: LicenseClaim[], input: ReviewInput): Promise<LicenseReview> {
  const { config, policy, stored } = input;
  const reviewed = claims.map((claim) => ({ claim, outcome: ruleOnClaim(claim, input) }));
  const review: LicenseReview = { reviewed, missingTexts: [], usedApprovals: new Set() };
  if (!input.shipsTexts) return review;

  const shipments = await settleLocal(reviewed, input);
  const cited = settleUncited(reviewed).map(({ ruling, citation }) => {
    const key = citationKey(citation);
    return { ruling, citation, key, stocked: stored.textsOf(key) };
  });
  const needed = cited.filter(({ ruling }) => ruling.outcome.status === 'accepted');
  const isOutdated = (key: string): boolean => (stored.entries.get(key)?.rules ?? 0) < RULES_REVISION;
  const toWanted = ({ ruling, citation }: (typeof cited)[number]): WantedCitation => ({
    ...citation,
    url: ruling.claim.url,
  });
  const fetched = await input.lookUp(
    needed.filter(({ stocked }) => !stocked).map(toWanted),
    needed.filter(({ stocked, key }) => stocked && isOutdated(key)).map(toWanted),
  );

  const reader = await LicenseReader.load();
  const judgements = new Map<string, Judgement>();
  /** Most commits of a project have the same texts, which are judged once. */
  const judgeOnce = ({ license }: LicenseClaim, texts: LicenseText[]): Judgement => {
    const key = JSON.stringify([license, texts.map(({ kind, path, sha256 }) => [kind, path, sha256])]);
    const judgement = judgements.get(key) ?? judge(license, texts, policy, reader);
    judgements.set(key, judgement);
    return judgement;
  };

  const missingTexts = new Map<string, IndexEntry>();
  for (const { ruling, citation, key, stocked } of cited) {
    const entry = stored.entries.get(key);
    const isLost = entry?.texts.some(({ sha256 }) => !stored.has(sha256));
    const usesStock = stocked !== undefined && fetched.get(key)?.status !== 'found';
    const lookup: TextLookup = usesStock
      ? { status: 'found', texts: stocked }
      : (fetched.get(key) ?? { status: 'unfetched', isLost });
    if (ruling.outcome.status === 'accepted')
      ruling.outcome = lookup.status === 'found' ? judgeOnce(ruling.claim, lookup.texts) : lookup;
    for (const { sha256 } of lookup.status === 'found' ? lookup.texts : (entry?.texts ?? [])) {
      if (policy.approved.has(sha256)) review.usedApprovals.add(sha256);
    }
    if (lookup.status === 'found') {
      const ids = 'standard' in ruling.outcome ? ruling.outcome.standard : [];
      const standard = new Map(
        ids.map((id) => [id, reader.templates.standardText(id) ?? ''] as const).filter(([, text]) => text),
      );
      const rules = usesStock && isOutdated(key) ? entry?.rules : undefined;
      shipments.push({ ...citation, texts: lookup.texts, standard, rules, dates: ruling.claim.dates });
    } else if (entry) missingTexts.set(key, entry);
  }

  const { directory } = config.licenses;
  review.tree = planTree(directory, shipments, [...missingTexts.values()], stored);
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

/** Settles the claims whose text the user keeps under `licenses.local`, and gives those texts. */
async function settleLocal(claims: ReviewedClaim[], { source, config }: ReviewInput): Promise<CitedTexts[]> {
  const shipments: CitedTexts[] = [];
  for (const ruling of claims.filter(({ claim, outcome }) => outcome.status === 'accepted' && isOwnLicense(claim))) {
    const text = await localText(source, config, ruling.claim);
    if (!text) continue;
    ruling.outcome = { status: 'local' };
    shipments.push({
      project: ruling.claim.project ?? '',
      commit: '',
      texts: [text],
      standard: new Map(),
      isLocal: true,
    });
  }
  return shipments;
}

/** Settles as missing the claims that cite no commit, and gives the others. */
function settleUncited(claims: ReviewedClaim[]): { ruling: ReviewedClaim; citation: Citation }[] {
  return claims.flatMap((ruling) => {
    const { claim, outcome } = ruling;
    if (outcome.status === 'local' || outcome.status === 'removed') return [];
    const citation = citationOf(claim);
    if (citation) return { ruling, citation };
    const reason = isOwnLicense(claim) ? 'its id has no file under `licenses.local`' : 'no commit is cited';
    if (outcome.status === 'accepted') ruling.outcome = { status: 'missing', reason };
    return [];
  });
}

function ruleOnClaim(claim: LicenseClaim, { config, policy, hasClaims, shipsTexts }: ReviewInput): ClaimOutcome {
  const entry = coveringEntry(config.removed, claim);
  if (entry !== undefined) return { status: 'removed', entry };
  if (claim.project !== undefined && escapesFolder(claim.project)) {
    const message = `The project ${quoted(claim.project)} is a path, not a name. Write it as OWNER/NAME, or as its repository's URL.`;
    throw new DatasheetError('bad-input', message, claim.position);
  }
  // A record that names no licence is judged once its texts have been read.
  const isJudgedNow = claim.license !== undefined || (hasClaims && !shipsTexts);
  const refusal = isJudgedNow ? refuseClaim(claim.license, policy) : undefined;
  return refusal ? { status: 'not-allowed', refusal } : { status: 'accepted' };
}

export function citationOf({ project, commit, isRef, file, position }: LicenseClaim): Citation | undefined {
  if (project === undefined || commit === undefined) return undefined;
  if ((isRef ? /^(?!.*\.\.)\w[\w./+@-]*$/ : /^[\da-f]{7,64}$/).test(commit)) return { project, commit, file };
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
