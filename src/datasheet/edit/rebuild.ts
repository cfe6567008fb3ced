import type { BuildOptions, BuildReport } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { type EditAllowances, runBuild } from '../build/build.ts';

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
