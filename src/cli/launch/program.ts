// The entry point of the main bundle, which holds the whole tool and which `load.ts` runs. A module behind `import()`
// is initialised only when it is needed.
import { parentPort, workerData } from 'node:worker_threads';

export * as library from '../../index.ts';

export async function cli(): Promise<void> {
  await (await import('../main.ts')).main();
}

export async function runInTask(): Promise<void> {
  await (await import('../run-in-task.ts')).runInTaskMain();
}

export async function spark(): Promise<void> {
  await (await import('../spark.ts')).sparkMain();
}

export async function worker(): Promise<void> {
  const { runWorker } = await import('../../dataset/count/worker-main.ts');
  const { collectorFromSpec } = await import('../../datasheet/figures/compute/collectors.ts');
  if (parentPort) await runWorker(parentPort, workerData, collectorFromSpec);
}
