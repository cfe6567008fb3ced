import { type EditAllowances, runBuild } from '../build/build.ts';
import { DatasheetError } from '../model/failure.ts';
import type { BuildOptions, BuildReport } from '../report/api.ts';

/** An edit stands even when the rebuild after it fails, so a failure is returned, not thrown. */
export type Rebuilt = BuildReport | DatasheetError;

export async function rebuildAfterEdit(options: BuildOptions, occasion: EditAllowances = {}): Promise<Rebuilt> {
  try {
    return await runBuild(options, occasion);
  } catch (error) {
    if (error instanceof DatasheetError) return error;
    throw error;
  }
}
