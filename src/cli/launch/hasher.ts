// The thread that hashes chunks for a `FileHasher`. It needs so little code that it does not load the main bundle.
import { parentPort, workerData } from 'node:worker_threads';
import { newDigest } from '../../dataset/text/digest.ts';

const digest = newDigest(workerData);

// A chunk is acknowledged with an empty message. An empty message asks for the digest so far.
parentPort?.on('message', (chunk?: Uint8Array) => {
  if (chunk) digest.update(chunk);
  parentPort?.postMessage(chunk ? undefined : digest.copy().digest('hex'));
});
