import { posix } from 'node:path';
import { EMPTY_MANIFEST, parseManifest } from '../manifest.ts';

/** These decide how the tests' own code is compiled, or hold vitest's settings among vite's. */
const COMPILER_SETTINGS = /^(\.babelrc|babel\.config|\.swcrc|vite\.config)(\.|$)/;
/** With these keys of TypeScript's settings, a test's import can be made to load another file. */
const REDIRECTS = /"(extends|baseUrl|paths)"\s*:\s*("[^"]*"|\[[^\]]*\]|\{[^}]*\})/g;

/** The frameworks' own files are not here, since `testPaths` has them. */
export function testSettingsIn(path: string): ((text: string) => string) | undefined {
  const name = posix.basename(path);
  if (COMPILER_SETTINGS.test(name)) return (text) => text;
  if (/^[jt]sconfig\b.*\.json$/.test(name)) return (text) => String(text.match(REDIRECTS)).replace(/\s/g, '');
  if (name !== 'package.json') return undefined;
  return (text) => {
    const { jest, mocha, babel, scripts } = parseManifest(text) ?? EMPTY_MANIFEST;
    return JSON.stringify([jest, mocha, babel, Object.entries(scripts).filter(([script]) => script.includes('test'))]);
  };
}
