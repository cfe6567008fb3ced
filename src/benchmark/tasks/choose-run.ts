// Finds the environment for a task's `run`.

import type { EnvironmentDescription } from '../run/environment.ts';
import { findFlip } from '../run/flip-rule.ts';
import type { Runner } from '../run/runner.ts';
import type { RunnerSettings } from '../run/settings.ts';
import { judgeComparison } from '../run/verdict.ts';
import { needsHiding } from '../sandbox/sandbox.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import { RUN_FORMAT, refusingScript, runScript } from './run-script.ts';
import type { RunFiles } from './task-folder.ts';

export interface ChosenRun extends RunFiles {
  /** Absent if there is none, and `run` only says so. */
  environment?: EnvironmentDescription;
  examples: string[];
  /** Clauses for whoever hands out the task. They may name the hidden tests, so the folder never has them. */
  warnings: string[];
}

/** Chooses the environment as `verify` does. `secrets` are the folders that hold the fix, such as the dataset. */
export async function chooseRun(
  runner: Runner,
  { fix, base, selection }: RecordTrees,
  { timeout: seconds, sandbox }: Pick<RunnerSettings, 'timeout' | 'sandbox'>,
  secrets: string[],
): Promise<ChosenRun> {
  const { words } = fix.language;
  const found = await findFlip(runner, fix, selection, (comparison) =>
    judgeComparison(comparison, selection.names, { ...words, seconds }),
  );
  if (!('prepared' in found)) {
    const script = refusingScript(`${words.noEnvironment}, and none could be built`);
    return { script, leftovers: [], examples: [], warnings: [`\`run\` has no environment: ${found.reason}`] };
  }
  const { environment, workspace } = found.prepared;
  const { leftovers, examples, lack, ...rest } = await workspace(await fix.reference.history.treeId(base));
  // `run` can be read by whoever solves the task, so it names such a folder only if it must.
  const hidden = [...rest.hidden, ...secrets.filter((folder) => needsHiding(folder, rest.readable))];
  const script = runScript({ format: RUN_FORMAT, sandbox, seconds, ...rest, hidden });
  const warnings = [found.verdict === 'PASS' ? [] : `its tests do not flip here: ${found.reason}`, lack ?? []].flat();
  return { script, leftovers, examples, environment, warnings };
}
