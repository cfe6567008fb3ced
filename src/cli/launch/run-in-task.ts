import { loadProgram } from './load.ts';

await loadProgram().runInTask();
