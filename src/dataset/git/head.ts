import type { CommitSource } from './snapshot.ts';

/** Opens the dataset as it is at HEAD. Returns undefined if there is no commit, no repository or no git. */
export async function headSource(root: string): Promise<CommitSource | undefined> {
  // Most runs never start git, so the code that does is loaded only here.
  const [{ findCheckout, resolveCommit }, { gitCommit }] = await Promise.all([
    import('./checkout.ts'),
    import('./snapshot.ts'),
  ]);
  const checkout = await findCheckout(root).catch(() => undefined);
  const commit = checkout && (await resolveCommit(checkout, 'HEAD'));
  return checkout && commit ? gitCommit(checkout, commit) : undefined;
}
