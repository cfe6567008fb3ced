import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

let root: string | undefined;
let build: string | undefined;

/** Where this package's own files are, whether it runs from its source or from the bundle. */
export function packageRoot(): string {
  root ??= dirname(createRequire(import.meta.url).resolve('corpus-datasheet/package.json'));
  return root;
}

/**
 * Identifies this build of the tool, for cache keys. It joins a digest of the bundle and the templates with Node's
 * version of Unicode, which affects how names are compared.
 */
export function buildId(): string {
  build ??= `${readFileSync(join(packageRoot(), 'dist/build-id'), 'utf8').trim()} Unicode ${process.versions.unicode}`;
  return build;
}
