import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PRIVATE_FOLDERS } from '../../dataset/config/stored-files.ts';
import { normalizedPattern } from '../../dataset/corpus/glob.ts';
import { readLeniently } from '../../dataset/git/source.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { MINING_FOLDER } from '../../dataset/storage/formats/mining.ts';
import { SALT_FILE } from '../../dataset/storage/formats/salt.ts';
import { WITHHELD_FOLDER } from '../../dataset/storage/formats/withheld.ts';
import { EDIT_FOLDER } from '../../dataset/storage/write/unfinished.ts';
import { isHeldOutEntry, loadHeldOut } from '../figures/compute/held-out.ts';
import { findLeaks, type PrivatePaths } from './private-files.ts';
import type { Staged } from './staged.ts';

const FOLDERS = new Map([
  [MINING_FOLDER, "the miner's private files"],
  [PRIVATE_FOLDERS.grading, "the grader's output"],
  [WITHHELD_FOLDER, 'withheld records'],
  [EDIT_FOLDER, 'the old records of an unfinished edit'],
]);

/** Works out which of a dataset's files must stay out of git. */
export async function privatePaths(dataset: Dataset): Promise<PrivatePaths> {
  const { source, config } = dataset;
  const files = new Map<string, string>();
  const paths = { folders: FOLDERS, files, tables: [...dataset.files, ...dataset.sets].map(({ path }) => path) };
  if (!config.promises.heldOut) return paths;
  const heldOut = await loadHeldOut(dataset);
  files.set(normalizedPattern(config.promises.heldOut), 'the held-out file');
  files.set(SALT_FILE, "the miner's salt");
  if (typeof config.mine.projects !== 'string') return paths;
  const list = normalizedPattern(config.mine.projects);
  const entries = (await readLeniently(source, list)).split(/\r?\n/);
  if (config.mine.heldOut > 0 || entries.some((entry) => isHeldOutEntry(heldOut, entry, config)))
    files.set(list, 'the list of projects to mine, which shows those held out');
  return paths;
}

/** Reports the private files that git tracks. Most datasets have none, and their check then starts no git. */
export async function leakFindings(
  { root, config }: Dataset,
  paths: PrivatePaths,
  staged?: Staged,
): Promise<Finding[]> {
  const mayHaveAny = paths.files.size > 0 || [...FOLDERS.keys()].some((folder) => existsSync(resolve(root, folder)));
  if (!staged && !(mayHaveAny && isInRepository(root))) return [];
  const { findCheckout } = await import('../../dataset/git/checkout.ts');
  const checkout = staged?.checkout ?? (await findCheckout(root));
  if (!checkout) return [];
  const index = staged?.index ?? (await (await import('../../dataset/git/snapshot.ts')).gitIndex(checkout));
  const leaks = await findLeaks(checkout, index, paths, config);
  return leaks.map(({ message, ...place }) => finding('held-out-published', message, place));
}

/** Asks the disk, because outside a repository git need not be installed. */
function isInRepository(folder: string): boolean {
  return existsSync(resolve(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
