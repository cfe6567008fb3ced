// The thread that hashes one file for an `Edit`. It needs so little code that it does not load the main bundle.
import { parentPort, workerData } from 'node:worker_threads';
import { versionOf } from '../../dataset/storage/write/file-version.ts';

parentPort?.postMessage(versionOf(workerData.path, workerData.key));
