import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CheckOptions, Report } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';

/** A hook manager's config names the dataset's folder, so this is what blocks a commit that moves the dataset. */
const NO_FOLDER =
  "The dataset's folder does not exist. If the dataset has moved, run `datasheet hook install` in its new folder; if it is gone, run `datasheet hook uninstall`.";

/** The `check` command. Imports are lazy, so that a staged check with a cached report loads little of the tool. */
export async function check(rawOptions: CheckOptions): Promise<Report> {
  const options = { ...rawOptions, cwd: resolve(rawOptions.cwd ?? '.') };
  if (!options.staged) return (await import('./compare-outputs.ts')).compareOutputs(options);

  const [{ requireCheckout }, { gitIndex }, { StagedCheckCache }] = await Promise.all([
    import('../../dataset/git/checkout.ts'),
    import('../../dataset/git/snapshot.ts'),
    import('./staged-check-cache.ts'),
  ]);
  if (!existsSync(options.cwd)) throw new DatasheetError('bad-usage', NO_FOLDER);
  const checkout = await requireCheckout(options.cwd, '`--staged`');
  const index = await gitIndex(checkout);
  const cache = options.cache === false ? undefined : new StagedCheckCache(checkout, index, options);
  const cached = await cache?.cachedReport();
  if (cached) return cached;
  const staged = { checkout, index, source: cache?.source ?? index };
  return (await import('./compare-outputs.ts')).compareOutputs(options, staged, cache);
}
