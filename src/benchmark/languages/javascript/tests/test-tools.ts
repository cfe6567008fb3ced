// Finds the files that tests are run with, and whose names do not show it.

import { posix } from 'node:path';
import type { SourceReader } from '../../../run/source-reader.ts';
import { testScripts } from '../frameworks/scripts.ts';
import { parseManifest } from '../manifest.ts';
import { isAmongSource, SCRIPT } from './paths.ts';

const SETTINGS = /^(package\.json|\.mocharc\..*|(jest|vitest|vite)\.(.*\.)?config\..*)$/;
/** The keys of jest's, vitest's and mocha's settings that name a file to load before the tests, with their values. */
const SETUP = /\b(?:setupFiles\w*|globalSetup|testEnvironment|(?<=^\s*['"]?)require)['"]?\s*:\s*(\[[^\]]*\]|.*)/gm;

export const testTools: SourceReader['testTools'] = async (files, read) => {
  const named = new Set<string>();
  for (const path of files.filter((each) => SETTINGS.test(posix.basename(each)))) {
    for (const word of loadedBy(path, await read(path)))
      named.add(withoutEnding(posix.join(posix.dirname(path), word.replace(/^(<rootDir>\/|-[\w-]+=)/, ''))));
  }
  // Some projects keep their own packages in a node_modules below the root, so that they find each other.
  const ownFolders = new Set(files.map(packagesFolderOf).filter((folder) => folder !== 'node_modules'));
  return (path) => {
    const folder = packagesFolderOf(path);
    if (folder !== undefined && !ownFolders.has(folder)) return true;
    return named.has(withoutEnding(path)) && !isAmongSource(path);
  };
};

/** Lists the words of a file of settings that may be the path of a module to load, or of further settings. */
function loadedBy(path: string, text: string): string[] {
  const isManifest = posix.basename(path) === 'package.json';
  const manifest = isManifest ? parseManifest(text) : undefined;
  // A manifest's `exports` have a `require` too.
  const settings = isManifest ? JSON.stringify([manifest?.jest, manifest?.mocha], null, 1) : text;
  return [
    ...testScripts(manifest?.scripts ?? {}).flatMap(({ nodeArgs, args }) => [...nodeArgs, ...args]),
    ...Array.from(settings.matchAll(SETUP), ([, value = '']) => value.match(/[\w<>@./-]+/g) ?? []).flat(),
  ].filter((word) => /[./]/.test(word));
}

function withoutEnding(path: string): string {
  return path.replace(SCRIPT, '');
}

/** The outermost node_modules that a path is in, or that it is. */
function packagesFolderOf(path: string): string | undefined {
  return /^(.*?\/)??node_modules(?=\/|$)/.exec(path)?.[0];
}
