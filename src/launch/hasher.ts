// A thread that hashes for a `Meter`. It needs so little that it starts without the program.
import { parentPort, workerData } from 'node:worker_threads';
import { newDigest } from '../model/digest.ts';

const digest = newDigest(workerData);

parentPort?.on('message', (chunk?: Uint8Array) => {
  if (chunk) digest.update(chunk);
  parentPort?.postMessage(chunk ? undefined : digest.copy().digest('hex'));
});
