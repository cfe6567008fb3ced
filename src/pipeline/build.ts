import type { BuildOptions, BuildReport } from '../model/api.ts';
import { rebuild } from './rebuild.ts';

/**
 * Writes the datasheet, the attribution, the licence texts and the lock. With an error among the
 * findings nothing is written. Rejects with a `DatasheetError` when the job cannot be done.
 */
export function build(options: BuildOptions = {}): Promise<BuildReport> {
  return rebuild(options, {});
}
