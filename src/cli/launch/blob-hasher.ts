// The thread that compares files with git's blobs for `compareAhead`. It needs so little code that it does not load the
// main bundle.
import { parentPort, workerData } from 'node:worker_threads';
import { startsWithBlob } from '../../dataset/git/blobs.ts';
import { fileChunks } from '../../dataset/git/chunks.ts';

// A file that cannot be read gets no answer here. The main thread reads it again, and reports the error.
for (const { file, id, size } of workerData)
  parentPort?.postMessage(await startsWithBlob(fileChunks(file), id, size).catch(() => undefined));
