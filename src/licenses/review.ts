import { posix } from 'node:path';
import type { Config } from '../config/config.ts';
import type { IndexEntry } from '../ledger/license-index.ts';
import { type Citation, citationKey, type LicenseText, type Lookup } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { escapesFolder } from '../model/project.ts';
import type { Source } from '../source/source.ts';
import type { Claim } from './claims.ts';
import type { Wanted } from './fetch.ts';
import { type Judgement, judge } from './judge.ts';
import { isOwnLicense, localText } from './local-texts.ts';
import { projectFolder } from './names.ts';
import { type Policy, type Refusal, refuseClaim } from './policy.ts';
import { coveringEntry } from './removed.ts';
import { RULES_REVISION } from './resolve.ts';
import type { Stock } from './stock.ts';
import { LicenseReader } from './text/reader.ts';
import { planTree, type Shipment, type Tree } from './tree.ts';

/** What the licence rules make of one claim. */
export type Verdict =
  | { status: 'accepted' | 'local' }
  | { status: 'removed'; entry: string }
  | { status: 'not-allowed'; refusal: Refusal }
  | Exclude<Lookup, { status: 'found' }>
  | Judgement;

export interface Ruling {
  claim: Claim;
  verdict: Verdict;
}

export interface Review {
  rulings: Ruling[];
  /** Absent when no texts are shipped. */
  tree?: Tree;
  /** Texts that the index lists and whose bytes could not be had, and the folders that they belong in. */
  lost: { path: string; folder: string }[];
  /** The approvals that some citation's text has the digest for. */
  usedApprovals: Set<string>;
}

export interface ReviewInput {
  config: Config;
  policy: Policy;
  source: Source;
  stock: Stock;
  /** Whether the corpus names licences at all. */
  hasClaims: boolean;
  shipsTexts: boolean;
  /**
   * Gets what the stock lacks. A citation that it leaves out is unfetched. `outdated` are in the stock, but older rules
   * chose their texts, so they are fetched again only if that can be done.
   */
  lookUp(lacking: Wanted[], outdated: Wanted[]): Promise<Map<string, Lookup>>;
}

/** Rules on every claim, fetching only for those that the allow-list lets in, and lays out the tree. */
export async function reviewClaims(claims: Claim[], input: ReviewInput): Promise<Review> {
  const { config, policy, stock } = input;
  const rulings = claims.map((claim) => ({ claim, verdict: ruleOnClaim(claim, input) }));
  const review: Review = { rulings, lost: [], usedApprovals: new Set() };
  if (!input.shipsTexts) return review;

  const shipments = await settleLocal(rulings, input);
  const cited = settleUncited(rulings).map(({ ruling, citation }) => {
    const key = citationKey(citation);
    return { ruling, citation, key, stocked: stock.textsOf(key) };
  });
  const needed = cited.filter(({ ruling }) => ruling.verdict.status === 'accepted');
  const isOutdated = (key: string): boolean => (stock.entries.get(key)?.rules ?? 0) < RULES_REVISION;
  const toWanted = ({ ruling, citation }: (typeof cited)[number]): Wanted => ({ ...citation, url: ruling.claim.url });
  const fetched = await input.lookUp(
    needed.filter(({ stocked }) => !stocked).map(toWanted),
    needed.filter(({ stocked, key }) => stocked && isOutdated(key)).map(toWanted),
  );

  const reader = await LicenseReader.load();
  const judgements = new Map<string, Judgement>();
  /** Most commits of a project have the same texts, which are judged once. */
  const judgeOnce = ({ license }: Claim, texts: LicenseText[]): Judgement => {
    const key = JSON.stringify([license, texts.map(({ kind, path, sha256 }) => [kind, path, sha256])]);
    const judgement = judgements.get(key) ?? judge(license, texts, policy, reader);
    judgements.set(key, judgement);
    return judgement;
  };

  const lost = new Map<string, IndexEntry>();
  for (const { ruling, citation, key, stocked } of cited) {
    const entry = stock.entries.get(key);
    const isLost = entry?.texts.some(({ sha256 }) => !stock.has(sha256));
    const usesStock = stocked !== undefined && fetched.get(key)?.status !== 'found';
    const lookup: Lookup = usesStock
      ? { status: 'found', texts: stocked }
      : (fetched.get(key) ?? { status: 'unfetched', isLost });
    if (ruling.verdict.status === 'accepted')
      ruling.verdict = lookup.status === 'found' ? judgeOnce(ruling.claim, lookup.texts) : lookup;
    for (const { sha256 } of lookup.status === 'found' ? lookup.texts : (entry?.texts ?? [])) {
      if (policy.approved.has(sha256)) review.usedApprovals.add(sha256);
    }
    if (lookup.status === 'found') {
      const ids = 'standard' in ruling.verdict ? ruling.verdict.standard : [];
      const standard = new Map(
        ids.map((id) => [id, reader.templates.standardText(id) ?? ''] as const).filter(([, text]) => text),
      );
      const rules = usesStock && isOutdated(key) ? entry?.rules : undefined;
      shipments.push({ ...citation, texts: lookup.texts, standard, rules, dates: ruling.claim.dates });
    } else if (entry) lost.set(key, entry);
  }

  const { directory } = config.licenses;
  review.tree = planTree(directory, shipments, [...lost.values()], stock);
  review.lost = [...lost.values()].flatMap(({ project, texts }) =>
    texts
      .filter(({ sha256 }) => !stock.has(sha256))
      .map(({ copy }) => ({
        path: posix.join(directory, copy),
        folder: posix.join(directory, projectFolder(project)),
      })),
  );
  return review;
}

/** Settles the claims whose text the user keeps under `licenses.local`, and gives those texts. */
async function settleLocal(rulings: Ruling[], { source, config }: ReviewInput): Promise<Shipment[]> {
  const shipments: Shipment[] = [];
  for (const ruling of rulings.filter(({ claim, verdict }) => verdict.status === 'accepted' && isOwnLicense(claim))) {
    const text = await localText(source, config, ruling.claim);
    if (!text) continue;
    ruling.verdict = { status: 'local' };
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
function settleUncited(rulings: Ruling[]): { ruling: Ruling; citation: Citation }[] {
  return rulings.flatMap((ruling) => {
    const { claim, verdict } = ruling;
    if (verdict.status === 'local' || verdict.status === 'removed') return [];
    const citation = citationOf(claim);
    if (citation) return { ruling, citation };
    const reason = isOwnLicense(claim) ? 'its id has no file under `licenses.local`' : 'no commit is cited';
    if (verdict.status === 'accepted') ruling.verdict = { status: 'missing', reason };
    return [];
  });
}

function ruleOnClaim(claim: Claim, { config, policy, hasClaims, shipsTexts }: ReviewInput): Verdict {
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

export function citationOf({ project, commit, isRef, file, position }: Claim): Citation | undefined {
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
