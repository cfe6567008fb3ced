// Decides whether a new record may be taken from a commit: only if a build would have nothing to say of its licence.

import { posix } from 'node:path';
import { type Citation, NOASSERTION } from '../../dataset/records/citation.ts';
import { folderLocation } from '../../dataset/records/locations.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import type { Revision } from '../../dataset/upstream/repository.ts';
import { resolveTexts } from './choose-files.ts';
import { isDeclaration } from './declarations.ts';
import { memoizedJudge } from './judge.ts';
import { type LicenseText, statesLicense, type TextLookup } from './license-text.ts';
import type { Policy } from './policy.ts';
import type { LicenseReader } from './text/reader.ts';

/** The claim that a record can make, or a short reason that does not name the project. */
export type LicenseVerdict = { license: string; licenseFile: string } | { refused: string };

const unclear = (why: string): { refused: string } => ({ refused: `unclear licence: ${why}` });

/** Gives the verdict on the licence of some files at a commit or, with no paths, on the project's own licence. */
export type CheckLicense = (revision: Revision, paths?: string[]) => Promise<LicenseVerdict>;

export function licenseChecker(policy: Policy, reader: LicenseReader): CheckLicense {
  const judgeOnce = memoizedJudge(policy, reader);
  return async (revision, paths = []) => {
    const locations = distinct(paths.map(folderLocation));
    const found = await textsAt(revision, { locations });
    if (found.status !== 'found') return unclear('reason' in found ? found.reason : 'no licence file');
    // A mined record cites a licence file, so a manifest's declaration is not enough.
    if (!found.texts.some(statesLicense) || found.texts.some(isDeclaration))
      return unclear('the commit has no licence file');
    const identified = judgeOnce(undefined, found.texts);
    if (identified.status !== 'identified') return unclear('the licence file is empty');
    const { license, list, text } = identified;
    if (identified.modified.length > 0) return unclear('the text differs from the standard one');
    if (license === NOASSERTION) return unclear('the text is not a known licence');
    if (list !== 'allows') return { refused: `${license} is not on the allow-list` };
    if (identified.mixed.length > 0) return unclear(`the text mentions stricter terms than ${license}`);

    // A record cites one path, and a build reads only the texts that this path leads to.
    for (const licenseFile of pathsToCite(text, found.texts)) {
      const cited = await textsAt(revision, { file: licenseFile, locations });
      const judgement = cited.status === 'found' ? judgeOnce(license, cited.texts) : undefined;
      if (judgement?.status === 'confirmed' && judgement.modified.length + judgement.mixed.length === 0)
        return { license, licenseFile };
    }
    return unclear(`no one file grants ${license}`);
  };
}

async function textsAt(revision: Revision, cited: Pick<Citation, 'file' | 'locations'>): Promise<TextLookup> {
  try {
    return await resolveTexts(revision, { project: '', commit: '', ...cited });
  } catch (error) {
    if (!(error instanceof DatasheetError && error.code === 'bad-input')) throw error;
    return { status: 'missing', reason: 'a licence file is too large' };
  }
}

/** Lists the paths that a record could cite, the best first: the identified file, the others, then their folders. */
function pathsToCite(identified: LicenseText, texts: LicenseText[]): string[] {
  const files = [identified, ...texts].filter(({ kind }) => kind === 'license').map(({ path }) => path);
  return [...new Set([...files, ...files.map(posix.dirname)])].filter((path) => path !== '.');
}
