import { relative } from 'node:path';

export interface NoteOptions {
  cwd: string;
  onNote?(note: string): void;
}

/** Brings an earlier release's hooks up to date, and tells the user. */
export async function upgradeHooksWithNote({ cwd, onNote }: NoteOptions, asksGit = false): Promise<void> {
  for (const hook of await (await import('../datasheet/hook/upgrade.ts')).upgradeHooks(cwd, { asksGit }))
    onNote?.(`Updated the check in ${relative(cwd, hook)}, so that it follows a dataset that moves.`);
}
