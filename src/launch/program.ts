// All of the tool, as the one script that `load.ts` runs. A module behind `import()` is set up only when it is asked for.
import { parentPort, workerData } from 'node:worker_threads';

export * as library from '../index.ts';

export async function cli(): Promise<void> {
  await (await import('../cli/main.ts')).main();
}

export async function spark(): Promise<void> {
  await (await import('../cli/spark.ts')).sparkMain();
}

export async function worker(): Promise<void> {
  const [{ runWorker: serve }, { collectorFromSpec }] = [
    await import('../tally/worker-main.ts'),
    await import('../measure/collectors.ts'),
  ];
  if (parentPort) await serve(parentPort, workerData, collectorFromSpec);
}
