import { isBuildCurrent } from './build-inputs.ts';

if (!isBuildCurrent()) await import('./bundle.ts');
