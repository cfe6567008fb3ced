import type { TestRunner } from '../../run/environment.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { nodeEnvironments } from './environment/environments.ts';
import { requireLoadedSource } from './frameworks/loaded-source.ts';
import { withTestPackages } from './frameworks/lone-module.ts';
import { testEnvironment } from './frameworks/test-environment.ts';

/** Runs JavaScript and TypeScript tests with the project's own framework, in one environment of Node after another. */
export function javascriptRunner(context: RunnerContext): TestRunner {
  const nodes = nodeEnvironments(context);
  return {
    async *environments(reference, tryOut) {
      yield* nodes.environments(reference.commit ? reference : await withTestPackages(reference), async (node) => {
        const prepared = await tryOut(testEnvironment(context.sandbox, reference, node));
        // A module on its own has no other copy.
        return reference.commit ? requireLoadedSource(prepared, reference) : prepared;
      });
    },
    close: () => nodes.close(),
  };
}
