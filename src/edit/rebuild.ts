import { type EditAllowances, runBuild } from '../build/build.ts';
import { DatasheetError } from '../model/failure.ts';
import type { BuildOptions, BuildReport } from '../report/api.ts';

/** The result of the build that follows an edit. A failure is returned, not thrown, because the edit is kept anyway. */
export type Rebuilt = BuildReport | DatasheetError;

export async function rebuildAfterEdit(options: BuildOptions, allowances: EditAllowances = {}): Promise<Rebuilt> {
  try {
    return await runBuild(options, allowances);
  } catch (error) {
    if (error instanceof DatasheetError) return error;
    throw error;
  }
}
