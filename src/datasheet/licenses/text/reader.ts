import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { decodeLeniently } from '../../../dataset/text/decode.ts';
import type { LicenseText } from '../license-text.ts';
import { type LicenseFileSummary, readLicenseFile } from './read-file.ts';
import { StandardTexts } from './standard-texts.ts';

/** Reads licence files, each distinct one once. */
export class LicenseReader {
  readonly standardTexts: StandardTexts;
  readonly read = memoized(
    ({ bytes }: LicenseText): LicenseFileSummary => readLicenseFile(decodeLeniently(bytes), this.standardTexts),
    ({ sha256 }) => sha256,
  );

  private constructor(standardTexts: StandardTexts) {
    this.standardTexts = standardTexts;
  }

  static async load(): Promise<LicenseReader> {
    return new LicenseReader(await StandardTexts.load());
  }
}
