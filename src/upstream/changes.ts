/** One file that a commit or a patch changes. An added file has no `from`, and a deleted one has no `to`. */
export interface FileChange {
  from?: string;
  to?: string;
}

/** Parses the output of `git diff-tree --stdin -z --name-status` into each commit's changes, in the order given. */
export function parseChanges(fields: string[]): Map<string, FileChange[]> {
  const byCommit = new Map<string, FileChange[]>();
  let changes: FileChange[] = [];
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? '';
    if (field.startsWith('R')) changes.push({ from: fields[++index], to: fields[++index] });
    else if (field === 'A') changes.push({ to: fields[++index] });
    else if (field === 'D') changes.push({ from: fields[++index] });
    else if (field === 'M' || field === 'T') changes.push({ from: fields[++index], to: fields[index] });
    else {
      changes = [];
      byCommit.set(field, changes);
    }
  }
  return byCommit;
}
