import { groupBy } from '../../dataset/text/order.ts';
import { type LicenseText, statesLicense } from './license-text.ts';
import { type FilePurpose, filePurpose } from './text/file-purpose.ts';
import { VAGUE } from './text/notices.ts';
import type { LicenseReader } from './text/reader.ts';

/** Groups the texts to judge by the folder whose licence they state. */
export function byScope(texts: LicenseText[]): LicenseText[][] {
  const files = texts.filter(statesLicense);
  return [...groupBy(files, ({ scope }) => String(scope)).values()];
}

/** The files among a citation's texts that give the project's own licence, and not a bundled library's. */
export function ownFiles(texts: LicenseText[], reader: LicenseReader): LicenseText[] {
  const files = texts.filter(statesLicense);
  const hasLicense = (text: LicenseText): boolean => reader.read(text).own.some((id) => id !== VAGUE);
  const withPurpose = (...purposes: FilePurpose[]): LicenseText[] =>
    files.filter((text) => purposes.includes(filePurpose(text)));

  const own = withPurpose('main', 'named');
  if (own.some(hasLicense)) return own;
  const credits = withPurpose('credits');
  if (credits.some(hasLicense)) return [...own, ...credits];
  // No main file has a known licence, so each either points to other files or has a licence that SPDX does not list.
  const isPointedTo = ({ path }: LicenseText): boolean =>
    own.some((text) =>
      reader.read(text).sentences.some((sentence) => sentence.text.includes(path.replace(/.*\//, ''))),
    );
  const hasOwnTerms = own.some((text) => reader.read(text).addedTerms.length > 0);
  return [...own, ...credits, ...withPurpose('other').filter((text) => !hasOwnTerms || isPointedTo(text))];
}
