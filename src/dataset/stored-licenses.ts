import { identifyLicense } from '../licenses/identify.ts';
import { readPolicy } from '../licenses/policy.ts';
import { readStoredTexts } from '../licenses/stored-texts.ts';
import { LicenseReader } from '../licenses/text/reader.ts';
import { distinct } from '../model/order.ts';
import type { Dataset } from './open.ts';

/** For the commands that fetch nothing: the dataset, with the licences that the licence folder's texts give. */
export async function withStoredLicenses(dataset: Dataset): Promise<Dataset> {
  const { source, config } = dataset;
  if (!config.licenses.texts || dataset.isCorpusAbsent) return dataset;
  const stock = await readStoredTexts(source, licenseFolders(dataset), async () => undefined);
  if (stock.entries.size === 0) return dataset;

  const [{ approved }, reader] = [readPolicy(config), await LicenseReader.load()];
  const identified = new Map<string, string>();
  for (const key of stock.entries.keys()) {
    const texts = stock.textsOf(key);
    if (texts) identified.set(key, identifyLicense(texts, approved, reader).license);
  }
  return { ...dataset, config: { ...config, identified } };
}

/** The licence folder, and the one that the last build used if the config has moved it since. */
export function licenseFolders({ config: { licenses }, lock }: Dataset): string[] {
  return distinct([licenses.directory, lock?.licenses ?? licenses.directory]);
}
