import { resolve } from 'node:path';
import type { CheckOptions, Report } from '../report/api.ts';

/** A commit whose blobs have passed before is answered without loading the rest of the tool. */
export async function check(given: CheckOptions): Promise<Report> {
  const options = { ...given, cwd: resolve(given.cwd ?? '.') };
  if (!options.staged) return (await import('./compare-outputs.ts')).compareOutputs(options);

  const [{ requireCheckout }, { gitIndex }, { StagedCheckCache }] = await Promise.all([
    import('../source/checkout.ts'),
    import('../source/snapshot.ts'),
    import('./staged-check-cache.ts'),
  ]);
  const checkout = await requireCheckout(options.cwd, '`--staged`');
  const index = await gitIndex(checkout);
  const passes = options.cache === false ? undefined : new StagedCheckCache(checkout, index, options);
  const known = await passes?.recall();
  if (known) return known;
  const [{ compareOutputs }, { stagedIn }] = await Promise.all([import('./compare-outputs.ts'), import('./staged.ts')]);
  return compareOutputs(options, stagedIn(checkout, passes?.source ?? index, options.cwd), passes);
}
