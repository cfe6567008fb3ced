import { record } from './folder.ts';

/**
 * Commits a record without its outputs on a new branch `side`, as someone without the hooks could, and an unrelated
 * change on `main`. Returns the result of merging the two, which has no conflicts.
 */
export function mergeStaleBranch(folder) {
  folder.git('checkout', '-qb', 'side');
  folder.append(record(2)).git('commit', '-qam', 'Add a record', '--no-verify');
  folder.git('checkout', '-q', 'main');
  folder.git('commit', '-qm', 'Another change', '--no-verify', '--allow-empty');
  return folder.tryGit('merge', '--no-edit', 'side');
}
