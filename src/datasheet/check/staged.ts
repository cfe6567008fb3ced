import { CONFIG_FILE } from '../../dataset/config/config.ts';
import { LOCK_FILE } from '../../dataset/config/output-files.ts';
import type { Checkout } from '../../dataset/git/checkout.ts';
import { tryGit } from '../../dataset/git/git.ts';
import type { Source } from '../../dataset/git/source.ts';
import { readLeniently } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import type { Dataset } from '../../dataset/open.ts';
import { ERRATA_FILE } from '../../dataset/storage/formats/errata.ts';
import { EVIDENCE_FILES } from '../../dataset/storage/formats/evidence.ts';
import { RELEASES_FILE } from '../../dataset/storage/formats/releases.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { listed, shellWord } from '../../dataset/text/phrases.ts';
import type { Plan } from '../build/plan/plan.ts';
import { ANSWERS_FILE } from '../render/template/load.ts';

const MAX_NAMED_FILES = 5;

/** What `check --staged` reads from. */
export interface Staged {
  checkout: Checkout;
  index: Source;
  /** The index, for the reads on which a cached report depends. */
  source: Source;
}

/** Says how to fix the stale outputs at `paths`. `isRebuilt` is true if the work tree is up to date and only needs staging. */
export async function stagingAdvice(
  checkout: Checkout,
  dataset: Dataset,
  plan: Plan,
  paths: string[],
): Promise<{ remedy: string; isRebuilt: boolean }> {
  const { prefix } = checkout;
  // The user who reads a hook's message may be in any folder, so `:/` makes each path relative to the repository's root.
  const gitAdd = (added: string[]): string =>
    `\`git add ${added.map((path) => shellWord(prefix ? `:/${prefix}${path}` : path)).join(' ')}\``;
  const onDisk = await readLeniently(workTree(dataset.root), LOCK_FILE);
  const isRebuilt = onDisk === plan.files.get(LOCK_FILE) && paths.includes(LOCK_FILE);
  const outputs = await withPatterns(
    checkout,
    distinct(
      [...plan.files.keys(), ...paths].map((path) => plan.folders.find((folder) => isWithin(path, folder)) ?? path),
    ),
  );
  if (isRebuilt) return { isRebuilt, remedy: `The outputs are rebuilt but not staged: run ${gitAdd(outputs)}.` };

  // A build reads the work tree, so its outputs match only once the inputs are staged too.
  const inputs = await unstagedInputs(checkout, dataset);
  const cause = inputs.length > 0 ? `Changes to ${listed(inputs, { limit: 3 })} are not staged. ` : '';
  const where = prefix ? ` in ${prefix}` : '';
  return { isRebuilt, remedy: `${cause}Run \`datasheet build\`${where}, then ${gitAdd([...inputs, ...outputs])}.` };
}

/**
 * Shortens a list of paths: many files of one folder that have the same extension become a pattern, such as `docs/*.md`.
 * They stay as they are if the pattern would stage any other file too.
 */
async function withPatterns(checkout: Checkout, paths: string[]): Promise<string[]> {
  const shortened: string[] = [];
  for (const [pattern, group] of groupBy(paths, (path) => path.replace(/^([\w.-]+\/).*(\.\w+)$/, '$1*$2'))) {
    const fits =
      group.length > MAX_NAMED_FILES &&
      (await unstagedFiles(checkout, [pattern.replace(/\/.*/, '')])).every(
        (path) => group.includes(path) || !path.endsWith(pattern.replace(/.*\*/, '')),
      );
    shortened.push(...(fits ? [pattern] : group));
  }
  return shortened;
}

function unstagedInputs(checkout: Checkout, { config, files, sets }: Dataset): Promise<string[]> {
  const inputs = [
    CONFIG_FILE,
    ANSWERS_FILE,
    ERRATA_FILE,
    RELEASES_FILE,
    ...Object.values(EVIDENCE_FILES),
    'templates',
    config.projects?.from ?? [],
    [...files, ...sets].map(({ path }) => path),
  ].flat();
  return unstagedFiles(checkout, inputs);
}

/** Lists the files at or under some paths that are changed or new, and not staged. */
async function unstagedFiles({ top, prefix }: Checkout, paths: string[]): Promise<string[]> {
  const { stdout } = await tryGit(
    ['ls-files', '-z', '--modified', '--others', '--exclude-standard', '--', ...paths.map((path) => prefix + path)],
    { cwd: top },
  );
  return distinct(
    stdout
      .toString()
      .split('\0')
      .filter(Boolean)
      .map((path) => path.slice(prefix.length)),
  );
}
