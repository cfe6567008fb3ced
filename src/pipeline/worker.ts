// The entry of a worker thread.
import { parentPort, workerData } from 'node:worker_threads';
import { serve } from '../tally/serve.ts';
import { cook } from './recipes.ts';

if (parentPort) await serve(parentPort, workerData, cook);
