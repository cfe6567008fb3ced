import { realpathSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deleteFolder, withFolder } from '../sandbox/files.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import type { Environment, Obstacle, Prepared, Reference, TestRunner, TestSelection, WrapRuns } from './environment.ts';
import type { Language } from './language.ts';
import type { RunnerSettings } from './settings.ts';

export const DEFAULT_SEED = 0;

/** A fix, and the language that its project is in. */
export interface Runnable {
  language: Language;
  reference: Reference;
}

/** Runs tests in any language. `prepare` chooses among the environments that it offers. */
export interface Runner {
  /** A temporary folder, which lasts as long as the runner. */
  scratch: string;
  /** Offers one environment after another, cheapest first. Each has run `tests` on the reference. */
  environments(fix: Runnable, tests: TestSelection, wrap?: WrapRuns): AsyncIterable<Prepared | Obstacle>;
}

/** Runs a job with a runner, and cleans up after it. Throws at once if the sandbox is wanted and cannot start. */
export function withRunner<Result>(
  settings: RunnerSettings,
  job: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  return withFolder(realpathSync(tmpdir()), async (scratch) => {
    const sandbox = settings.sandbox
      ? await Sandbox.open(scratch, settings.env.PATH, settings.root)
      : Sandbox.withoutIsolation();
    const started = new Map<Language, Promise<TestRunner>>();
    try {
      return await job({
        scratch,
        async *environments({ language, reference }, tests, wrap = (run) => run) {
          const runner = started.get(language) ?? language.runner({ settings, sandbox, scratch });
          started.set(language, runner);
          yield* (await runner).environments(reference, async (environment) => {
            const run = wrap(runOnTrees(environment, reference, scratch), environment);
            const workspace: Prepared['workspace'] = (tree) => environment.workspace(tree);
            const control = await run(reference.tree, { ...tests, namesPackages: true }, DEFAULT_SEED, {
              isReusable: true,
            });
            const packages = { ...environment.description.packages, ...control.packages };
            return { environment: { ...environment.description, packages }, workspace, control, run };
          });
        },
      });
    } finally {
      await sandbox.close();
      for (const runner of started.values()) await (await runner).close();
    }
  });
}

function runOnTrees(environment: Environment, reference: Reference, scratch: string): Prepared['run'] {
  return async (tree, tests, seed = DEFAULT_SEED, { isReference = tree === reference.tree, seconds } = {}) => {
    // Each run has a checkout of its own, so that what one leaves behind cannot decide the next.
    const parent = await mkdtemp(join(scratch, 'run-'));
    try {
      const folder = join(parent, 'checkout');
      const checkout = { tree, isReference, folder, root: join(folder, 'tree') };
      const missingFiles = await reference.history.checkOut(tree, checkout.root);
      return { ...(await environment.run(checkout, tests, seed, seconds)), missingFiles };
    } finally {
      await deleteFolder(parent);
    }
  };
}
