import type { LicenseText } from '../../../dataset/records/citation.ts';
import { decodeLeniently } from '../../../dataset/text/decode.ts';
import { type LicenseFileSummary, readLicenseFile } from './read-file.ts';
import { StandardTexts } from './standard-texts.ts';

/** Reads licence files, each distinct one once. */
export class LicenseReader {
  readonly templates: StandardTexts;
  readonly #readings = new Map<string, LicenseFileSummary>();

  private constructor(templates: StandardTexts) {
    this.templates = templates;
  }

  static async load(): Promise<LicenseReader> {
    return new LicenseReader(await StandardTexts.load());
  }

  read({ sha256, bytes }: LicenseText): LicenseFileSummary {
    const reading = this.#readings.get(sha256) ?? readLicenseFile(decodeLeniently(bytes), this.templates);
    this.#readings.set(sha256, reading);
    return reading;
  }
}
