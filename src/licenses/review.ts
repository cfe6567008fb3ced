import { posix } from 'node:path';
import type { Config } from '../config/config.ts';
import type { IndexEntry } from '../ledger/license-index.ts';
import { type Citation, citationKey, type Lookup } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { escapesFolder } from '../model/project.ts';
import type { Source } from '../source/source.ts';
import type { Claim } from './claims.ts';
import type { Wanted } from './fetch.ts';
import { type Judgement, judge } from './judge.ts';
import { isOwnLicense, localText } from './local-texts.ts';
import { Matcher } from './matcher.ts';
import { projectFolder } from './names.ts';
import { type Policy, type Refusal, refuseClaim } from './policy.ts';
import { coveringEntry } from './removed.ts';
import { parseExpression } from './spdx.ts';
import type { Stock } from './stock.ts';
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
  /** Gets what the stock lacks. A citation that it leaves out is unfetched. */
  lookUp(wanted: Wanted[]): Promise<Map<string, Lookup>>;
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
  const wanted = cited.filter(({ ruling, stocked }) => !stocked && ruling.verdict.status === 'accepted');
  const fetched = await input.lookUp(wanted.map(({ ruling, citation }) => ({ ...citation, url: ruling.claim.url })));

  const matcher = await Matcher.load();
  const lost = new Map<string, IndexEntry>();
  for (const { ruling, citation, key, stocked } of cited) {
    const entry = stock.entries.get(key);
    const isLost = entry?.texts.some(({ sha256 }) => !stock.has(sha256));
    const lookup: Lookup = stocked
      ? { status: 'found', texts: stocked }
      : (fetched.get(key) ?? { status: 'unfetched', isLost });
    if (ruling.verdict.status === 'accepted') {
      const claim = ruling.claim.license === undefined ? undefined : parseExpression(ruling.claim.license);
      ruling.verdict = lookup.status === 'found' ? judge(claim, lookup.texts, policy, matcher) : lookup;
    }
    for (const { sha256 } of lookup.status === 'found' ? lookup.texts : (entry?.texts ?? [])) {
      if (policy.approved.has(sha256)) review.usedApprovals.add(sha256);
    }
    if (lookup.status === 'found') {
      const ids = ruling.verdict.status === 'confirmed' ? ruling.verdict.standard : [];
      const standard = new Map(
        ids.map((id) => [id, matcher.standardText(id) ?? ''] as const).filter(([, text]) => text),
      );
      shipments.push({ ...citation, texts: lookup.texts, standard });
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

function ruleOnClaim(claim: Claim, { config, policy, hasClaims }: ReviewInput): Verdict {
  const entry = coveringEntry(config.removed, claim);
  if (entry !== undefined) return { status: 'removed', entry };
  if (claim.project !== undefined && escapesFolder(claim.project)) {
    const message = `The project ${quoted(claim.project)} is a path, not a name. Write it as OWNER/NAME, or as its repository's URL.`;
    throw new DatasheetError('bad-input', message, claim.position);
  }
  const refusal = hasClaims ? refuseClaim(claim.license, policy) : undefined;
  return refusal ? { status: 'not-allowed', refusal } : { status: 'accepted' };
}

function citationOf({ project, commit, isRef, file, position }: Claim): Citation | undefined {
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
