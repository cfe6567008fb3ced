import { createRequire } from 'node:module';
import { dirname } from 'node:path';

/** Where this package's own files are, whether it runs from its source or from the bundle. */
export function packageRoot(): string {
  return dirname(createRequire(import.meta.url).resolve('corpus-datasheet/package.json'));
}
