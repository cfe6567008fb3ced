import { createHmac } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Config, hasSplits } from '../config/config.ts';
import { normalizedPattern } from '../corpus/glob.ts';
import { DatasheetError } from '../model/failure.ts';
import { projectKey } from '../model/project.ts';
import { ignoreInGit, type PrivateFile, requireUntracked } from './keep-out-of-git.ts';
import { openPrivateFolder } from './private-folder.ts';
import type { Project } from './project-list.ts';
import { createSalt, randomSalt, readSalt, SALT_FILE } from './salt.ts';

export interface SplitInput {
  root: string;
  config: Config;
  /** The keys of the projects that have public records. */
  publicKeys: Set<string>;
  /** The keys of the projects that have records in the held-out file. */
  heldOutKeys: Set<string>;
  /** The projects come from `mine.projects`, and not from the command line. */
  usesConfigProjects: boolean;
  /** Write nothing. */
  dryRun: boolean;
  onNote?(note: string): void;
}

const SALT_IS_LOST = `The held-out file has records, but ${SALT_FILE} is missing. Projects that have records stay on their side.`;

/**
 * Returns a test of whether a project's records go to the held-out file. A project that has records stays on its side.
 * Any other is held out if its position, which only the salt reveals, is below the share.
 */
export async function heldOutSplit(input: SplitInput): Promise<(project: Project) => boolean> {
  const { root, config, publicKeys, heldOutKeys, onNote } = input;
  const share = config.mine.heldOut;
  let salt: Buffer | undefined;
  if (share > 0) {
    await protectPrivateFiles(input);
    salt = (await readSalt(root)) ?? (await newSalt(input));
  } else if (heldOutKeys.size > 0 && !existsSync(resolve(root, SALT_FILE))) onNote?.(SALT_IS_LOST);

  return ({ name }) => {
    const key = projectKey(name);
    if (publicKeys.has(key)) return false;
    return heldOutKeys.has(key) || (salt !== undefined && positionOf(key, salt) < share);
  };
}

/** Gives a project a number from 0 up to but not including 1. A change here would move projects between the sides. */
function positionOf(key: string, salt: Buffer): number {
  return createHmac('sha256', salt).update(key).digest().readUIntBE(0, 6) / 2 ** 48;
}

async function newSalt({ root, heldOutKeys, dryRun, onNote }: SplitInput): Promise<Buffer> {
  if (heldOutKeys.size > 0) onNote?.(`${SALT_IS_LOST} A new salt decides for the others.`);
  if (dryRun) {
    onNote?.('There is no salt yet, so a real run will hold out other projects than this dry run does.');
    return randomSalt();
  }
  const salt = await createSalt(root);
  onNote?.(`Created ${SALT_FILE}, which decides the held-out projects. Back it up with the held-out file, in private.`);
  return salt;
}

async function protectPrivateFiles({ root, config, usesConfigProjects, dryRun, onNote }: SplitInput): Promise<void> {
  const files = [heldOutFile(config), ...(usesConfigProjects ? projectsFile(config) : [])];
  for (const each of [...files, { file: SALT_FILE, label: 'the salt' }]) await requireUntracked(root, each);
  for (const each of files) {
    const note = await ignoreInGit(root, each, dryRun);
    if (note) onNote?.(note);
  }
  // A salt that was restored from a backup may have come without the folder's `.gitignore`.
  if (!dryRun) openPrivateFolder(root);
}

function heldOutFile({ promises: { heldOut }, corpus, sets, placeOf }: Config): PrivateFile {
  if (heldOut === false) {
    const message =
      '`mine.heldOut` needs a private file for the records that it holds out. Add `promises: { heldOut: held-out.jsonl }`.';
    throw new DatasheetError('bad-config', message, placeOf('mine', 'heldOut'));
  }
  if (!/\.jsonl$/i.test(heldOut)) {
    const message =
      '`mine` can add records only to a plain .jsonl file. Convert the held-out file to one, and name it in `promises.heldOut`.';
    throw new DatasheetError('bad-config', message, placeOf('promises', 'heldOut'));
  }
  const file = normalizedPattern(heldOut);
  const patterns = [hasSplits(corpus) ? Object.values(corpus) : corpus, Object.values(sets).map((set) => set.corpus)];
  if (patterns.flat(2).some((pattern) => picomatch.isMatch(file, normalizedPattern(pattern)))) {
    const message =
      'The held-out file would be read as public records, since `corpus` or a set matches it. Give it another path, such as private/held-out.jsonl, or narrow the glob.';
    throw new DatasheetError('bad-config', message, placeOf('promises', 'heldOut'));
  }
  return { file, label: 'the held-out file' };
}

function projectsFile({ mine: { projects = [] }, placeOf }: Config): PrivateFile[] {
  if (typeof projects === 'string') return [{ file: normalizedPattern(projects), label: 'the list of projects' }];
  if (projects.length === 0) return [];
  const message =
    'A list of projects in this file gives away those that `mine.heldOut` holds out. Move them to a file, one on each line, and write `projects: projects.txt`.';
  throw new DatasheetError('bad-config', message, placeOf('mine', 'projects'));
}
