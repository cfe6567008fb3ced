// Gives the records that name no licence the one that their project's texts have.
import type { Claim } from '../licenses/claims.ts';
import { identifyLicense } from '../licenses/identify.ts';
import { readPolicy } from '../licenses/policy.ts';
import { citationOf, type Ruling } from '../licenses/review.ts';
import { readStock } from '../licenses/stock.ts';
import { LicenseReader } from '../licenses/text/reader.ts';
import { citationKey } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Dataset } from './dataset.ts';
import { licenseFolders } from './licensing.ts';
import { type Observation, observe } from './observe.ts';

/** For the commands that fetch nothing: the dataset, with the licences that the licence folder's texts give. */
export async function withStoredLicenses(dataset: Dataset): Promise<Dataset> {
  const { source, config } = dataset;
  if (!config.licenses.texts || dataset.isUnseen) return dataset;
  const stock = await readStock(source, licenseFolders(dataset), async () => undefined);
  if (stock.entries.size === 0) return dataset;

  const [{ approved }, reader] = [readPolicy(config), await LicenseReader.load()];
  const identified = new Map<string, string>();
  for (const key of stock.entries.keys()) {
    const texts = stock.textsOf(key);
    if (texts) identified.set(key, identifyLicense(texts, approved, reader).license);
  }
  return { ...dataset, config: { ...config, identified } };
}

/**
 * The dataset for a build's first pass, which finds the commits to fetch. A custom figure that reads the licence could
 * fail on a record that has none yet, so such figures wait for a second pass.
 */
export function beforeIdentification(dataset: Dataset): Dataset {
  const { config } = dataset;
  const readsLicense = config.licenses.texts && /role\W+license\b|byLicense/.test(JSON.stringify(config.custom));
  return readsLicense ? { ...dataset, config: { ...config, custom: {} } } : dataset;
}

/** The first pass's observation, made again if any licence has been identified since. */
export async function afterIdentification(
  root: string,
  dataset: Dataset,
  first: Observation,
  rulings: Ruling[],
  mayBeEmpty?: boolean,
): Promise<Observation> {
  const licenses = new Map(
    rulings.flatMap(({ claim, verdict }) => (verdict.status === 'identified' ? [[claim, verdict.license]] : [])),
  );
  if (dataset.isUnseen) return requireSameLicenses(dataset, first, licenses);
  if (licenses.size === 0 && beforeIdentification(dataset) === dataset) return first;

  const identified = new Map<string, string>();
  for (const [claim, license] of licenses) {
    const citation = citationOf(claim);
    if (citation) identified.set(citationKey(citation), license);
  }
  const second = await observe(root, { ...dataset, config: { ...dataset.config, identified } }, mayBeEmpty);
  return { ...second, claims: first.claims.map((claim) => ({ ...claim, identified: licenses.get(claim) })) };
}

/** Without the records, the lock's figures cannot follow a text that is now read as another licence. */
function requireSameLicenses({ config }: Dataset, locked: Observation, licenses: Map<Claim, string>): Observation {
  const changed = [...licenses].find(([{ identified }, license]) => identified !== undefined && identified !== license);
  if (!changed) return locked;
  const [{ project, identified }, license] = changed;
  const message = `The licence of ${project} is now identified as ${license}, and the lock's figures have ${identified}. That change needs the records, and the external corpus is not here. Download the corpus, and run \`datasheet build\`.`;
  throw new DatasheetError('bad-input', message, config.placeOf('licenses', 'approved'));
}
