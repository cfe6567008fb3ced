import type { Dataset } from '../../dataset/open.ts';
import { distinct } from '../../dataset/text/order.ts';
import { identifyLicense } from './identify.ts';
import { readPolicy } from './policy.ts';
import { readStoredTexts } from './stored-texts.ts';
import { LicenseReader } from './text/reader.ts';

/**
 * Returns the dataset with `config.identified` filled in from the licence texts that are already stored. Commands that
 * never fetch use this in place of the build's licence review.
 */
export async function withStoredLicenses(dataset: Dataset): Promise<Dataset> {
  const { source, config } = dataset;
  if (!config.licenses.texts) return dataset;
  const stored = await readStoredTexts(source, licenseFolders(dataset), async () => undefined);
  if (stored.entries.size === 0) return dataset;

  const { approved } = readPolicy(config);
  const reader = await LicenseReader.load();
  const identified = new Map<string, string>();
  for (const key of stored.entries.keys()) {
    const texts = stored.textsOf(key);
    if (texts) identified.set(key, identifyLicense(texts, approved, reader).license);
  }
  return { ...dataset, config: { ...config, identified } };
}

/** Returns the configured licence folder, and also the last build's folder if the setting has changed since. */
export function licenseFolders({ config: { licenses }, lock }: Dataset): string[] {
  return distinct([licenses.directory, lock?.licenses ?? licenses.directory]);
}
