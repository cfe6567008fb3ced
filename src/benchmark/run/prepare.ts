import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { deleteFolder } from '../sandbox/files.ts';
import type { EnvironmentDescription, Obstacle, Pair, TestReport, TestSelection, TreeCheckout } from './environment.ts';
import type { Runner } from './runner.ts';

export interface TreeReport extends TestReport {
  /** The project's files that could not be had, and that the tests therefore ran without. */
  missingFiles: string[];
}

/** An environment in which a project's tests can be run on any number of trees. */
export interface Prepared {
  environment: EnvironmentDescription;
  run(tree: Pick<TreeCheckout, 'id' | 'side'>, tests: TestSelection, seed: number): Promise<TreeReport>;
}

/**
 * Prepares one environment after another for a pair, cheapest first. The caller runs the fix's tests in each, since
 * the next depends on how they went, and stops asking once it has its answer.
 */
export async function* prepare({ adapter, scratch }: Runner, pair: Pair): AsyncIterable<Prepared | Obstacle> {
  for await (const environment of adapter.environments(pair)) {
    if ('obstacle' in environment) {
      yield environment;
      continue;
    }
    yield {
      environment: environment.description,
      async run({ id, side }, tests, seed) {
        // Each run has a checkout of its own, so that what one leaves behind cannot decide the next.
        const parent = await mkdtemp(join(scratch, 'run-'));
        try {
          const checkout = { id, side, folder: join(parent, side), tree: join(parent, side, 'tree') };
          const missingFiles = await pair.history.checkOut(id, checkout.tree);
          return { ...(await environment.run(checkout, tests, seed)), missingFiles };
        } finally {
          await deleteFolder(parent);
        }
      },
    };
  }
}
