import type { GitFolder } from './git-folder.ts';
import { MissingObject } from './repository.ts';

/** One file that a commit changes. An added file has no `from`, and a deleted one has no `to`. */
export interface FileChange {
  from?: string;
  to?: string;
  /** The ids of the file's contents at `from` and at `to`. */
  fromId?: string;
  toId?: string;
}

export interface CommitChanges {
  /** Absent if the clone lacks one of the commit's folders. */
  files?: FileChange[];
  /** Set if the clone lacks an object that the comparison needs. A file that seems deleted may then be renamed. */
  missing?: MissingObject;
}

/**
 * Compares commits with their parents. Each line is a commit's id, and may go on with that of the parent to use. A
 * commit with no change may be left out of the result, which is in the order of the lines.
 */
export async function readChanges(
  git: GitFolder,
  lines: string[],
  options: string[],
): Promise<Map<string, CommitChanges>> {
  if (lines.length === 0) return new Map();
  const compare = (renames: string): Promise<Map<string, FileChange[]> | MissingObject> =>
    git
      .fields(['diff-tree', '--stdin', '-r', '-z', '--raw', renames, ...options], {
        input: `${lines.join('\n')}\n`,
      })
      .then(parseChanges, (error) => (error instanceof MissingObject ? error : Promise.reject(error)));

  const found = await compare('-M');
  if (!(found instanceof MissingObject)) return new Map([...found].map(([id, files]) => [id, { files }]));
  // git stops at the first object that it lacks, so halve the list until the commits that need one stand alone.
  if (lines.length > 1) {
    const middle = lines.length >> 1;
    const first = await readChanges(git, lines.slice(0, middle), options);
    return new Map([...first, ...(await readChanges(git, lines.slice(middle), options))]);
  }
  // Finding the files that moved unchanged needs no file's contents.
  const exact = await compare('-M100%');
  const [id = ''] = lines.join().split(' ');
  return new Map([[id, { files: exact instanceof MissingObject ? undefined : (exact.get(id) ?? []), missing: found }]]);
}

/** Parses the output of `git diff-tree --stdin -z --raw` into each commit's changes, in the order given. */
function parseChanges(fields: string[]): Map<string, FileChange[]> {
  const byCommit = new Map<string, FileChange[]>();
  let changes: FileChange[] = [];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? '';
    const [, , fromId, toId, status] = field.split(' ');
    if (status?.startsWith('R')) changes.push({ from: fields[++index], to: fields[++index], fromId, toId });
    else if (status === 'A') changes.push({ to: fields[++index], toId });
    else if (status === 'D') changes.push({ from: fields[++index], fromId });
    else if (status) changes.push({ from: fields[++index], to: fields[index], fromId, toId });
    else {
      changes = [];
      byCommit.set(field, changes);
    }
  }
  return byCommit;
}
