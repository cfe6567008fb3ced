// Finds the private files that git would publish. A cached staged check runs this too, so keep its imports few.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { posix, relative, resolve } from 'node:path';
import type { Config } from '../../dataset/config/config.ts';
import type { Checkout } from '../../dataset/git/checkout.ts';
import { git } from '../../dataset/git/git.ts';
import type { Source } from '../../dataset/git/source.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { shellWord } from '../../dataset/text/phrases.ts';

/** What must stay out of git, by paths from the dataset's folder. Each path maps to what messages call it. */
export interface PrivatePaths {
  folders: Map<string, string>;
  files: Map<string, string>;
  /** The files of the corpus and the sets. Their records are compared with the held-out file elsewhere. */
  tables: string[];
}

/** A file or folder in git's index that must not be there. */
interface Leak {
  file: string;
  line?: number;
  message: string;
}

/**
 * Lists each private file or folder that is in git's index, each copy of a private file, and each staged file that
 * mentions what is held out. The config is read from the index unless it is given.
 */
export async function findLeaks(
  checkout: Checkout,
  index: Source,
  paths: PrivatePaths,
  config?: Config,
): Promise<Leak[]> {
  const { top, prefix } = checkout;
  const root = realpathSync.native(resolve(top, prefix));
  const problems = new Map<string, string>();
  for (const [folder, content] of paths.folders) {
    if ((await index.list(folder)).some(({ path }) => path !== `${folder}/.gitignore`))
      problems.set(folder, `This folder holds ${content}`);
  }

  const tracked = paths.files.size > 0 ? await trackedBlobs(index, prefix) : new Map<string, string>();
  const isReported = (file: string): boolean => [...problems.keys()].some((known) => isWithin(file, known));
  const report = (file: string, problem: string): unknown => isReported(file) || problems.set(file, problem);
  for (const [typed, label] of paths.files) {
    const given = resolve(root, typed);
    const real = existsSync(given) ? realpathSync.native(given) : given;
    const file = relative(root, real).replaceAll('\\', '/');
    if (tracked.has(file)) report(file, `This is ${label}`);
    const stats = statSync(real, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0) continue;
    const id = String(await git(['hash-object', '--no-filters', '--', real], { cwd: top })).trim();
    for (const [path, blob] of tracked) if (blob === id) report(path, `This is a copy of ${label}`);
  }

  const leaks = Array.from(problems, ([file, problem]) => ({
    file,
    message: `${problem}, and git would publish it. Run \`git rm -r --cached ${shellWord(`:/${posix.join(prefix, file)}`)}\`, and have git ignore it. Any commit that has it already must stay private.`,
  }));
  if (paths.files.size === 0) return leaks;

  const { findHeldOutMentions } = await import('./held-out-mentions.ts');
  const settings = config ?? (await (await import('../../dataset/config/config.ts')).loadConfig(index));
  const mentions = await findHeldOutMentions({ checkout, index, config: settings, tables: paths.tables });
  return [...leaks, ...mentions.filter(({ path }) => !isReported(path))];
}

/** Maps every file of the repository's index, by its path from the dataset's folder, to its blob. A link holds no content. */
async function trackedBlobs(index: Source, prefix: string): Promise<Map<string, string | undefined>> {
  const blobs = new Map<string, string | undefined>();
  for (const { path, isLink } of await index.list(posix.relative(`/${prefix}`, '/')))
    if (!isLink) blobs.set(path, (await index.blob?.(path))?.id);
  return blobs;
}
