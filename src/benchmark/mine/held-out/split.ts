import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import picomatch from 'picomatch';
import { type Config, hasSplits } from '../../../dataset/config/config.ts';
import { normalizedPattern } from '../../../dataset/corpus/glob.ts';
import { workTree } from '../../../dataset/git/work-tree.ts';
import { DECISIONS_FILE, type Decisions, saltedDigest } from '../../../dataset/storage/formats/decisions.ts';
import { readHeldOutMarks } from '../../../dataset/storage/formats/lock.ts';
import { readSalt, SALT_FILE, withSecretSalt } from '../../../dataset/storage/formats/salt.ts';
import { openPrivateFolder } from '../../../dataset/storage/write/private-folder.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { counted } from '../../../dataset/text/phrases.ts';
import type { KnownRecords } from '../corpus/known-records.ts';
import { ignoreInGit, type PrivateFile, requireUntracked } from './keep-out-of-git.ts';
import { createSalt, randomSalt } from './salt.ts';
import { Sides } from './sides.ts';

export interface SplitInput {
  root: string;
  config: Config;
  known: KnownRecords;
  decisions: Decisions;
  /** The projects come from `mine.projects`, and not from the command line. */
  usesConfigProjects: boolean;
  /** Write nothing. */
  dryRun: boolean;
  onNote?(note: string): void;
}

/** Checks that the private files are here, whole and kept out of git, and returns what decides each project's side. */
export async function heldOutSplit(input: SplitInput): Promise<Sides> {
  const share = input.config.mine.heldOut;
  const stored = await readSalt(input.root);
  await requirePrivateFiles(input, stored);
  if (share > 0) await protectPrivateFiles(input);
  const secret = stored ?? (share > 0 ? await newSalt(input) : undefined);
  if (share > 0 && !input.dryRun) {
    // If no project is drawn, the empty file tells a build that nothing is held out.
    const path = resolve(input.root, heldOutFile(input.config).file);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, '');
  }
  return new Sides(input.known, input.decisions, share, secret);
}

/** Throws unless this machine has the salt and every held-out record. A held-out project could otherwise go public. */
async function requirePrivateFiles({ root, config, known, decisions }: SplitInput, secret?: Buffer): Promise<void> {
  const file = config.promises.heldOut;
  const cannotTell = 'so `mine` cannot tell which projects are held out';
  const lines = decisions.ofKind('held-out');
  // A dataset that has no such line may still have been compared with a held-out file, which left marks in the lock.
  const hasHadRecords =
    lines.length > 0
      ? lines.some(({ records, count = 0 }) => records.length + count > 0)
      : (await readHeldOutMarks(workTree(root))).size > 0;
  if (file && hasHadRecords && known.heldOut.records.length === 0) {
    const message = `${file} is not here or is empty, ${cannotTell}. Mine where that file is, or copy it here.`;
    throw new DatasheetError('bad-input', message, config.placeOf('promises', 'heldOut'));
  }
  for (const line of lines) {
    const refusal = (message: string): DatasheetError =>
      new DatasheetError('bad-input', message, { file: DECISIONS_FILE, line: decisions.lineOf(line) });
    const { salt, count } = withSecretSalt(line, secret);
    if (count === undefined && salt === line.salt) {
      throw refusal(
        `${SALT_FILE} is ${secret ? 'not the salt that this dataset was mined with' : 'not here'}, ${cannotTell}. Mine where that salt is, or copy it here. If it is lost and the held-out file is whole, delete this line.`,
      );
    }
    const present = new Set(Array.from(known.keys, (key) => saltedDigest(salt, key)));
    const missing =
      count === undefined
        ? line.records.filter((digest) => !present.has(digest)).length
        : count - known.heldOut.records.length;
    if (missing <= 0) continue;
    const onPurpose =
      count === undefined ? 'change "held-out" to "deleted" in this line, and they stay out' : 'delete this line';
    throw refusal(
      `${file || 'The held-out file'} lacks ${counted(missing, 'record')} that it once had, ${cannotTell}. Copy the latest one here. If you deleted records on purpose, ${onPurpose}.`,
    );
  }
}

async function newSalt({ root, known, dryRun, onNote }: SplitInput): Promise<Buffer> {
  if (known.heldOut.projects.size > 0)
    onNote?.(
      `${SALT_FILE} is missing. Projects that have records stay on their side, and a new salt decides for the others.`,
    );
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
  if (!dryRun) openPrivateFolder(root, 'mining');
}

/** Returns the file that gets held-out records. Throws if the config gives none that `mine` can use. */
export function heldOutFile({ promises: { heldOut }, corpus, sets, placeOf }: Config): PrivateFile {
  if (heldOut === false) {
    const message =
      '`mine` needs a private file for the records that it holds out. Add `promises: { heldOut: held-out.jsonl }`.';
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
