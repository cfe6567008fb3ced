import type { EnvironmentDescription } from '../run/environment.ts';
import type { RunnerSettings } from '../run/settings.ts';
import { needsHiding } from '../sandbox/sandbox.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import type { Assignment } from './assignment.ts';
import { RUN_FORMAT, refusingScript, runScript } from './run-script.ts';
import type { RunFiles } from './task-folder.ts';

export interface ChosenRun extends RunFiles {
  /** Absent if there is none, and `run` only says so. */
  environment?: EnvironmentDescription;
  examples: string[];
  /** Clauses for whoever hands out the task. They may name the hidden tests, so the folder never has them. */
  warnings: string[];
}

/** Writes the `run` of an assignment. `secrets` are the folders that hold the answer, such as the dataset. */
export async function chooseRun(
  { fix, selection }: RecordTrees,
  { tree, found }: Assignment,
  { timeout: seconds, sandbox }: Pick<RunnerSettings, 'timeout' | 'sandbox'>,
  secrets: string[],
): Promise<ChosenRun> {
  if (!found.prepared) {
    const script = refusingScript(`${fix.language.words.noEnvironment}, and none could be built`);
    return { script, leftovers: [], examples: [], warnings: [`\`run\` has no environment: ${found.reason}`] };
  }
  const { environment, workspace } = found.prepared;
  const { leftovers, examples, lack, ...rest } = await workspace(await fix.reference.history.treeId(tree));
  // `run` can be read by whoever solves the task, so it names such a folder only if it must.
  const hidden = [...rest.hidden, ...secrets.filter((folder) => needsHiding(folder, rest.readable))];
  const script = runScript({ format: RUN_FORMAT, sandbox, seconds, ...rest, hidden });
  const fault = selection.names.length > 0 ? `its tests do not flip here: ${found.reason}` : found.reason;
  const warnings = [found.verdict === 'PASS' ? [] : fault, lack ?? []].flat();
  return { script, leftovers, examples, environment, warnings };
}
