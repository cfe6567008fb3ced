// The runs of a record's own code are the same for every answer, so those made for one system serve the next.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PRIVATE_FOLDERS } from '../../dataset/config/stored-files.ts';
import { openPrivateFolder } from '../../dataset/storage/write/private-folder.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import type { Reference, TestOutcome, TreeReport, WrapRuns } from '../run/environment.ts';
import type { Runner } from '../run/runner.ts';
import type { GradedWithOutputs } from './result.ts';

type KeptReport = Omit<TreeReport, 'unloaded'> & { unloaded: [string, TestOutcome][] };

/** One record's file of reports, each under a digest of all that decides it. */
export class KeptRuns {
  readonly #root: string;
  readonly #file: string;
  #earlier: Map<string, KeptReport>;
  readonly #made = new Map<string, KeptReport>();
  #hasReused = false;
  /** Set if the record's tests last ran on the fix in an earlier command. It says whether they still go the same way. */
  #repeatOnFix: (() => Promise<boolean>) | undefined;

  /** `name` stands for the record and the settings. Without `reads`, the file is only replaced. */
  constructor(root: string, name: string, { reads }: { reads: boolean }) {
    this.#root = root;
    this.#file = join(root, PRIVATE_FOLDERS.grading, 'controls', `${name}.json`);
    this.#earlier = reads ? read(this.#file) : new Map();
  }

  /**
   * Grades an answer with the kept runs, and keeps the new ones unless it is skipped. The machine may have changed since
   * they were made. So an answer is graded again without them if it is skipped, or fails where the fix now goes differently.
   */
  async grade(runner: Runner, grade: (runner: Runner) => Promise<GradedWithOutputs>): Promise<GradedWithOutputs> {
    const reusing: Runner = {
      ...runner,
      environments: (fix, tests) => runner.environments(fix, tests, this.#reuse(fix.reference)),
    };
    let graded = await grade(reusing);
    if (await this.#mayHaveMisled(graded)) {
      this.#earlier = new Map();
      this.#made.clear();
      graded = await grade(reusing);
    }
    if (graded.grade === 'skipped') rmSync(this.#file, { force: true });
    else if (this.#made.size > 0) this.#save();
    return graded;
  }

  async #mayHaveMisled({ grade, failsAsBefore }: GradedWithOutputs): Promise<boolean> {
    if (grade === 'skipped') return this.#hasReused;
    return grade === 'unresolved' && !failsAsBefore && (await this.#repeatOnFix?.()) === false;
  }

  #reuse(reference: Reference): WrapRuns {
    let environments = 0;
    return (run, environment) => {
      // Two environments of one search may have the same description, as when only one of them builds the project.
      const setting = [reference.tree, environments++, environment.description, environment.fingerprint];
      return async (...args) => {
        const [tree, , , { isReusable, isReference = tree === reference.tree } = {}] = args;
        if (!isReusable) return run(...args);
        const key = sha256(JSON.stringify([setting, args]));
        const kept = this.#earlier.get(key);
        if (isReference) this.#repeatOnFix = kept && (async () => statusesIn(await run(...args)) === statusesIn(kept));
        const report = kept ? { ...kept, unloaded: new Map(kept.unloaded) } : await run(...args);
        if (kept) {
          this.#hasReused = true;
          environment.learn?.(report);
        } else if (isLasting(report)) this.#made.set(key, { ...report, unloaded: [...report.unloaded] });
        return report;
      };
    };
  }

  #save(): void {
    openPrivateFolder(this.#root, 'grading');
    mkdirSync(dirname(this.#file), { recursive: true });
    writeFileSync(this.#file, JSON.stringify([...this.#earlier, ...this.#made]));
  }
}

/** A file that a kill cut short is no JSON, so its runs are made again. */
function read(file: string): Map<string, KeptReport> {
  try {
    return new Map(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return new Map();
  }
}

/** A run that met a limit, or lacked a file, may go better the next time. */
function isLasting({ isTemporary, machineProblem, missingFiles }: TreeReport): boolean {
  return !isTemporary && !machineProblem && missingFiles.length === 0;
}

function statusesIn({ tests }: Pick<TreeReport, 'tests'>): string {
  return String(tests.map(({ status }) => status));
}
