import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Coverage } from '../figures/coverage.ts';
import { Arrivals } from '../licenses/arrivals.ts';
import type { Claim } from '../licenses/claims.ts';
import type { Wanted } from '../licenses/fetch.ts';
import { isOwnLicense } from '../licenses/local-texts.ts';
import type { Policy } from '../licenses/policy.ts';
import { type Review, reviewClaims } from '../licenses/review.ts';
import { readStock } from '../licenses/stock.ts';
import { citationKey, type Lookup } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct } from '../model/order.ts';
import { quoted } from '../model/phrases.ts';
import { headSource } from '../source/head.ts';
import type { Dataset } from './dataset.ts';

/** Where licence texts may come from, beyond the tree. */
export interface Reach {
  root: string;
  mirror?: string;
  network: boolean;
  /** A check does not use what an earlier, failed build fetched: CI would not have it. */
  isCheck: boolean;
}

export interface Licensing extends Review {
  fetched: number;
}

export function resolveMirror(root: string, mirror: string | undefined): string | undefined {
  if (mirror === undefined) return undefined;
  if (statSync(resolve(root, mirror), { throwIfNoEntry: false })?.isDirectory()) return resolve(root, mirror);
  throw new DatasheetError(
    'bad-usage',
    `The mirror ${quoted(mirror)} is not a folder. Give the one that holds OWNER/NAME.git.`,
  );
}

/** The licence folder, and the one that the last build used if the config has moved it since. */
export function licenseFolders({ config: { licenses }, lock }: Dataset): string[] {
  return distinct([licenses.directory, lock?.licenses ?? licenses.directory]);
}

/** Rules on the corpus's licence claims, with texts from the tree, then the cache, then upstream. */
export async function reviewLicenses(
  dataset: Dataset,
  claims: Claim[],
  { roles }: Coverage,
  policy: Policy,
  reach: Reach,
): Promise<Licensing> {
  const { source, config, onProgress } = dataset;
  const shipsTexts = config.licenses.texts && roles.has('project');
  if (shipsTexts && !roles.has('commit') && !roles.has('ref') && !claims.some(isOwnLicense)) {
    const remedy =
      'In datasheet.yaml, set `roles.commit` to the column that has one, or give each project a `ref` in a side table, or set `licenses: { texts: false }`.';
    throw new DatasheetError(
      'bad-config',
      `The records name projects but no commit, so no licence text can be fetched. ${remedy}`,
      claims[0]?.position,
    );
  }

  let fetched = 0;
  async function fetchAll(wanted: Wanted[]): Promise<Map<string, Lookup>> {
    const arrivals = !reach.isCheck && wanted.length > 0 ? new Arrivals(reach.root) : undefined;
    const lookups = new Map(
      Array.from((await arrivals?.load()) ?? [], ([key, texts]): [string, Lookup] => [key, { status: 'found', texts }]),
    );
    const rest = wanted.filter((citation) => !lookups.has(citationKey(citation)));
    if (rest.length === 0 || !(reach.network || reach.mirror)) return lookups;
    const commits = new Set(rest.map((citation) => citationKey({ ...citation, file: '' }))).size;
    const { fetchTexts } = await import('../licenses/fetch.ts');
    const found = await fetchTexts(rest, { config, mirror: reach.mirror, arrivals, onProgress });
    fetched += commits;
    return new Map([...lookups, ...found]);
  }

  async function lookUp(lacking: Wanted[], outdated: Wanted[]): Promise<Map<string, Lookup>> {
    const lookups = await fetchAll(lacking);
    // The texts that are here already will do for now, so a network fault does not fail the build.
    const renewed = await fetchAll(outdated).catch((error) => {
      if (error instanceof DatasheetError && error.code === 'network') return [];
      throw error;
    });
    return new Map([...lookups, ...renewed]);
  }

  const stock = await readStock(source, shipsTexts ? licenseFolders(dataset) : [], () => headSource(reach.root));
  const review = await reviewClaims(claims, {
    config,
    policy,
    source,
    stock,
    lookUp,
    shipsTexts,
    hasClaims: roles.has('license'),
  });
  // To a check, a text that has been edited or deleted is drift, and is reported as that alone.
  const rulings = review.rulings.filter(
    ({ verdict }) => !(reach.isCheck && verdict.status === 'unfetched' && verdict.isLost),
  );
  return { ...review, rulings, fetched };
}
