import { isFields } from '../../records/record.ts';
import { DatasheetError } from '../../text/failure.ts';

/**
 * Throws if a newer version of the tool wrote a stored file, since this version could damage it. `known` gives the
 * highest supported value of each version key.
 */
export function refuseNewer(file: string, stored: unknown, known: Record<string, number>): void {
  for (const key of Object.keys(known)) {
    const version = known[key] as number;
    const found = isFields(stored) ? stored[key] : undefined;
    if (typeof found !== 'number' || found <= version) continue;
    const message = `A newer corpus-datasheet wrote this file (${key} ${found}; this one knows ${version}). Upgrade corpus-datasheet.`;
    throw new DatasheetError('bad-input', message, { file });
  }
}
