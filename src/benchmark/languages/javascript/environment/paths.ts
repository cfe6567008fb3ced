import { join } from 'node:path';
import { languageCache } from '../../../../dataset/storage/cache/folders.ts';
import { packageRoot } from '../../../../dataset/storage/package-root.ts';

/** Returns a path in the cache of everything that is installed for JavaScript. */
export function javascriptCache(...parts: string[]): string {
  return join(languageCache('javascript'), ...parts);
}

/** Returns the path of one of this package's scripts that set up an environment inside the sandbox. */
export function environmentScript(name: string): string {
  return join(packageRoot(), 'runner', 'javascript', 'environment', name);
}
