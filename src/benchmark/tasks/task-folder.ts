// Writes one task's folder.

import { appendFile, mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configArgs, git } from '../../dataset/git/git.ts';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { distinct } from '../../dataset/text/order.ts';
import { withoutSettings } from '../../dataset/upstream/empty-repository.ts';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import { UPSTREAM_ENV } from '../../dataset/upstream/repository.ts';
import { readResult, withFolder } from '../sandbox/files.ts';
import { NOT_WORK, REPO } from './work.ts';

/** Letters that are no hexadecimal digits and spell no word, one for each such digit. */
const LETTERS = 'ghjkmnpqrstvwxyz';
const AUTHOR = { NAME: 'Task', EMAIL: 'task@example.invalid', DATE: '2000-01-01T00:00:00Z' };

export interface RunFiles {
  /** The text of `run`. */
  script: string;
  /** Patterns for the files that commands leave in `repo/`. */
  leftovers: string[];
}

/** Names a task's folder without its record's id, which may hold the fix's commit id or the number of its pull request. */
export function folderName(project: string, id: string): string {
  const name = (project.split('/').at(-1) ?? '').replace(/[^\w.-]+/g, '-').replace(/^[.-]+/, '');
  const hash = Array.from(sha256(id).slice(0, 10), (digit) => LETTERS[Number.parseInt(digit, 16)]).join('');
  return `${name.slice(0, 40) || 'task'}-${hash}`;
}

/** Builds a task's folder aside, and renames it to `folder`. Returns the paths of the files that could not be had. */
export async function writeTask(
  folder: string,
  { history, base, page }: { history: ScratchHistory; base: string; page: string },
  run: RunFiles,
): Promise<string[]> {
  await mkdir(dirname(folder), { recursive: true });
  return withFolder(dirname(folder), async (aside) => {
    const draft = join(aside, 'task');
    const repo = join(draft, REPO);
    const missing = await history.checkOut(base, repo);
    await commitAll(repo, aside);
    await mkdir(join(repo, '.git', 'info'), { recursive: true });
    await appendFile(join(repo, '.git', 'info', 'exclude'), asLines(run.leftovers));
    await writeFile(join(draft, 'TASK.md'), page);
    await writeRun(draft, run);
    await rename(draft, folder);
    return missing;
  });
}

/** Writes a task's `run`, and touches nothing in `repo/`. What an earlier environment left there still is no work. */
export function writeRun(folder: string, { script, leftovers }: RunFiles): Promise<void> {
  const earlier = readResult(join(folder, NOT_WORK)).split('\n').filter(Boolean);
  return writeFiles(folder, [
    { file: NOT_WORK, content: asLines(distinct([...earlier, ...leftovers])) },
    { file: 'run', content: script, mode: 0o755 },
  ]);
}

/** Makes a folder a git repository whose one commit has all its files. `home` is a folder without git settings. */
async function commitAll(cwd: string, home: string): Promise<void> {
  const people = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(AUTHOR).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  const env = { ...UPSTREAM_ENV, ...withoutSettings(home), ...Object.fromEntries(people) };
  const settings = configArgs({ 'core.logAllRefUpdates': false, 'gc.auto': 0, 'maintenance.auto': false });
  for (const args of [
    ['init', '--quiet', '--template=', '--initial-branch=main'],
    [...settings, 'add', '--all', '--force'],
    [...settings, 'commit', '--quiet', '--allow-empty', '--message=Start the task'],
  ])
    await git(args, { cwd, env });
}

function asLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
