import type { BuildOptions, BuildReport } from '../model/api.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Occasion, rebuild } from '../pipeline/rebuild.ts';

/** An edit stands even when the rebuild after it fails, so a failure is returned, not thrown. */
export type Rebuilt = BuildReport | DatasheetError;

export async function rebuildAfterEdit(options: BuildOptions, occasion: Occasion = {}): Promise<Rebuilt> {
  try {
    return await rebuild(options, occasion);
  } catch (error) {
    if (error instanceof DatasheetError) return error;
    throw error;
  }
}
