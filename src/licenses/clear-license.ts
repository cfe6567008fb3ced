// Decides whether a new record may be taken from a commit: only if a build would have nothing to say of its licence.

import { posix } from 'node:path';
import { type LicenseText, NOASSERTION, type TextLookup } from '../model/citation.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Revision } from '../upstream/repository.ts';
import { type Judgement, judge } from './judge.ts';
import type { Policy } from './policy.ts';
import { resolveTexts } from './resolve.ts';
import type { LicenseReader } from './text/reader.ts';

/** The claim that a record can make, or a short reason that does not name the project. */
export type LicenseVerdict = { license: string; licenseFile: string } | { refused: string };

const unclear = (why: string): { refused: string } => ({ refused: `unclear licence: ${why}` });

/** Returns a function that gives the verdict on a commit's licence. Each distinct set of texts is judged once. */
export function licenseChecker(policy: Policy, reader: LicenseReader): (revision: Revision) => Promise<LicenseVerdict> {
  const judgements = new Map<string, Judgement>();
  const judgeOnce = (claim: string | undefined, texts: LicenseText[]): Judgement => {
    const key = JSON.stringify([claim, texts.map(({ kind, path, sha256 }) => [kind, path, sha256])]);
    const judgement = judgements.get(key) ?? judge(claim, texts, policy, reader);
    judgements.set(key, judgement);
    return judgement;
  };

  return async (revision) => {
    const found = await textsAt(revision);
    if (found.status !== 'found') return unclear('reason' in found ? found.reason : 'no licence file');
    const identified = judgeOnce(undefined, found.texts);
    if (identified.status !== 'identified') return unclear('the licence file is empty');
    const { license, list, text } = identified;
    if (license === NOASSERTION) return unclear('the text is not a known licence');
    if (list !== 'allows') return { refused: `${license} is not on the allow-list` };
    if (identified.modified.length > 0) return unclear(`the text differs from the standard ${license}`);
    if (identified.mixed.length > 0) return unclear(`the text mentions stricter terms than ${license}`);

    // A record cites one path, and a build reads only the texts that this path leads to.
    for (const licenseFile of pathsToCite(text, found.texts)) {
      const cited = await textsAt(revision, licenseFile);
      const judgement = cited.status === 'found' ? judgeOnce(license, cited.texts) : undefined;
      if (judgement?.status === 'confirmed' && judgement.modified.length + judgement.mixed.length === 0)
        return { license, licenseFile };
    }
    return unclear(`no one file grants ${license}`);
  };
}

async function textsAt(revision: Revision, file?: string): Promise<TextLookup> {
  try {
    return await resolveTexts(revision, { project: '', commit: '', file });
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
