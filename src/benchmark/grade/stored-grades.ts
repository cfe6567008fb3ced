import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PRIVATE_FOLDERS } from '../../dataset/config/stored-files.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import { parseStored } from '../../dataset/storage/formats/json.ts';
import { openPrivateFolder } from '../../dataset/storage/write/private-folder.ts';
import type { RunnerSettings } from '../run/settings.ts';
import type { Answer } from './answers.ts';
import { KeptRuns } from './kept-runs.ts';
import type { Graded, GradedWithOutputs } from './result.ts';

/** Raise this when the same answer could get another grade, or a run another report, so that both are made again. */
const GRADING_REVISION = 3;
const RESULT_FILE = 'result.json';

export interface StoredGrade extends Graded {
  /** The folder that has the output of each run, relative to the dataset's. Absent if nothing was run. */
  output?: string;
}

/** Keeps each grade as soon as it is known, with the output of its runs, so that a killed command can go on. */
export class StoredGrades {
  readonly #root: string;
  readonly #settings: unknown[];
  readonly #reads: boolean;

  /** Without `reads`, nothing that an earlier command stored is used. */
  constructor(
    root: string,
    { timeout, sandbox, interpreters }: Omit<RunnerSettings, 'onNotice'>,
    { reads }: { reads: boolean },
  ) {
    this.#reads = reads;
    this.#root = root;
    this.#settings = [GRADING_REVISION, timeout, sandbox, interpreters];
  }

  /** A skip is tried again, since the machine may since have gained what it lacked. */
  find(answer: Answer): StoredGrade | undefined {
    if (!this.#reads) return undefined;
    try {
      const text = readFileSync(join(this.#root, this.#folderOf(answer), RESULT_FILE), 'utf8');
      const stored = parseStored(text) as StoredGrade | undefined;
      return stored?.grade === 'skipped' ? undefined : stored;
    } catch {
      return undefined;
    }
  }

  /** The result is written last. If a kill cuts it short, it is no JSON, and the answer is graded again. */
  save(answer: Answer, { outputs, failsAsBefore, ...graded }: GradedWithOutputs): StoredGrade {
    if (Object.keys(outputs).length === 0) return graded;
    const stored = { ...graded, output: this.#folderOf(answer) };
    const folder = join(this.#root, stored.output);
    openPrivateFolder(this.#root, 'grading');
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(outputs)) writeFileSync(join(folder, name), text);
    writeFileSync(join(folder, RESULT_FILE), `${JSON.stringify(stored, null, 2)}\n`);
    return stored;
  }

  runsOf({ record }: Answer): KeptRuns {
    return new KeptRuns(this.#root, this.#nameOf(record), { reads: this.#reads });
  }

  #folderOf({ record, patch, kind, mutants }: Answer): string {
    const graded = [patch, ...(kind === 'tests' ? [kind, mutants] : [])];
    return posix.join(PRIVATE_FOLDERS.grading, this.#nameOf(record, ...graded));
  }

  #nameOf({ id, digest, commit, tests, passToPass, role }: Answer['record'], ...more: unknown[]): string {
    const key = valueDigest(JSON.stringify([this.#settings, digest, commit, tests, passToPass, role, ...more]));
    return `${(id ?? '').replace(/[^\w-]+/g, '_').slice(0, 80)}-${key.slice(0, 12)}`;
  }
}
