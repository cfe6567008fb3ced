import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type GitOptions, git } from '../git/git.ts';
import { GitFolder } from './git-folder.ts';
import type { ObjectFormat } from './object-format.ts';
import { UPSTREAM_ENV } from './repository.ts';

export async function initBare(gitDir: string, format: ObjectFormat): Promise<void> {
  await git(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, gitDir], { env: UPSTREAM_ENV });
}

/** Runs a job with a new bare repository, and deletes that afterwards. */
export async function withTemporaryRepository<Result>(
  format: ObjectFormat,
  job: (gitDir: string) => Promise<Result>,
): Promise<Result> {
  const gitDir = await mkdtemp(join(tmpdir(), 'corpus-datasheet-'));
  try {
    await initBare(gitDir, format);
    return await job(gitDir);
  } finally {
    await rm(gitDir, { recursive: true, force: true, maxRetries: 3 });
  }
}

/**
 * Makes a repository at `path` that borrows a clone's objects. Its commands read no settings of the clone, the user or
 * the system, so no filter, hook or whitespace rule of theirs applies.
 */
export async function createScratchRepository(clone: GitFolder, path: string): Promise<GitFolder> {
  const facts = await clone.text([
    'rev-parse',
    '--show-object-format',
    '--path-format=absolute',
    '--git-path',
    'objects',
  ]);
  const [format, objects] = facts.split('\n');
  await initBare(path, format === 'sha256' ? format : 'sha1');
  await writeFile(join(path, 'objects', 'info', 'alternates'), `${objects}\n`);
  return new GitFolder(path, withoutSettings(path));
}

/** The variables under which git reads no settings of the user or the system. `home` is a folder that has none. */
export function withoutSettings(home: string): GitOptions['env'] {
  return {
    HOME: home,
    XDG_CONFIG_HOME: undefined,
    GIT_CONFIG_GLOBAL: undefined,
    GIT_CONFIG_COUNT: undefined,
    GIT_CONFIG_PARAMETERS: undefined,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_ATTR_SOURCE: undefined,
  };
}
