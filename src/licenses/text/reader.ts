import type { LicenseText } from '../../model/citation.ts';
import { skim } from '../../model/text.ts';
import { type FileReading, readLicenseFile } from './read-file.ts';
import { Templates } from './templates.ts';

/** Reads licence files, each distinct one once. */
export class LicenseReader {
  readonly templates: Templates;
  readonly #readings = new Map<string, FileReading>();

  private constructor(templates: Templates) {
    this.templates = templates;
  }

  static async load(): Promise<LicenseReader> {
    return new LicenseReader(await Templates.load());
  }

  read({ sha256, bytes }: LicenseText): FileReading {
    const reading = this.#readings.get(sha256) ?? readLicenseFile(skim(bytes), this.templates);
    this.#readings.set(sha256, reading);
    return reading;
  }
}
