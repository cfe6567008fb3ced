import { loadProgram } from './load.ts';

export const { build, check, figures, DatasheetError } = loadProgram().library;
