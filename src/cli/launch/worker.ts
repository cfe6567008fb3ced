import { loadProgram } from './load.ts';

await loadProgram().worker();
