import { CONFIG_FILE } from '../../dataset/config/config.ts';
import { tryGit } from '../../dataset/git/git.ts';
import { type InternalOptions, rootOf } from '../../dataset/open.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { ERRATA_FILE } from '../../dataset/storage/formats/errata.ts';
import { asWriter } from '../../dataset/storage/write/as-writer.ts';
import { Edit } from '../../dataset/storage/write/edit.ts';
import type { WriteLockOptions } from '../../dataset/storage/write/write-lock.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { threadHasher } from './thread-hasher.ts';
import { ATTRIBUTES_FILE } from './union-merge.ts';

export type EditOptions = BuildOptions & InternalOptions & WriteLockOptions;

/**
 * Runs a command that changes the user's files, as the dataset's only writer. `job` makes its changes through `edit`,
 * commits them, and rebuilds. `command` and `args` let a rerun of a killed command be recognised.
 */
export function runEdit<Result>(
  options: EditOptions,
  [command, ...args]: [string, ...string[]],
  job: (edit: Edit) => Promise<Result>,
): Promise<Result> {
  const root = rootOf(options);
  // After a commit the same command is no longer a rerun, because it would write different errata.
  const editKey = async (): Promise<string> => {
    const head = await tryGit(['rev-parse', '--quiet', '--verify', 'HEAD'], { cwd: root }).catch(() => undefined);
    return sha256(JSON.stringify([command, args, head?.stdout.toString()]));
  };
  return asWriter(root, { ...options, editKey }, async (lock) => {
    const edit = new Edit(root, lock, { command, key: await editKey() }, threadHasher(options.countOptions));
    edit.watch(CONFIG_FILE, ERRATA_FILE, ATTRIBUTES_FILE);
    try {
      return await job(edit);
    } finally {
      await edit.close();
    }
  });
}
