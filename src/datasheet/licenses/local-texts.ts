import { posix } from 'node:path';
import type { Config } from '../../dataset/config/config.ts';
import type { Source } from '../../dataset/git/source.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import type { LicenseClaim } from './claims.ts';
import type { LicenseText } from './license-text.ts';

/** Whether a claim is a custom `LicenseRef-` id, for which SPDX has no text. */
export function isOwnLicense({ license = '' }: LicenseClaim): boolean {
  return /^LicenseRef-[\w.-]+$/i.test(license);
}

/** Reads the text of a `LicenseRef-` claim from the dataset's folder. Returns undefined if there is none. */
export async function localText(
  source: Source,
  { licenses }: Config,
  { license = '', file }: LicenseClaim,
): Promise<LicenseText | undefined> {
  const configured = Object.entries(licenses.local).find(([id]) => id.toLowerCase() === license.toLowerCase())?.[1];
  // A record may name a text, but not a hidden file, and not the dataset's own licence by accident.
  const named =
    file !== undefined && !escapesFolder(file) && !/(^|\/)\.|^(licen[cs]e|copying)(\.\w+)?$/i.test(file)
      ? file
      : undefined;
  for (const path of configured ? [configured] : [named ?? [], `LICENSES/${license}.txt`].flat()) {
    const bytes = await source.read(path);
    if (bytes?.length) return { kind: 'license', path: posix.basename(path), sha256: sha256(bytes), bytes };
  }
  return undefined;
}
