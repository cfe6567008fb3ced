// A module on its own has no manifest, so its tests say which packages it needs.

import type { Reference } from '../../../run/environment.ts';
import { isTestFile } from '../tests/paths.ts';
import { importedFramework, importsIn } from './choose.ts';

/** Returns the reference from which to build a module's environment. It has a manifest if Node alone will not do. */
export async function withTestPackages(reference: Reference): Promise<Reference> {
  const { history, tree, files } = reference;
  const texts = await Promise.all(files.filter(isTestFile).map((path) => history.file(tree, path)));
  const text = texts.join('\n');
  const isTypeScript = files.some((path) => /\.[cm]?tsx?$/.test(path));
  const usesChai = importsIn(text).includes('chai');
  const framework = importedFramework(text) ?? frameworkOfGlobals(text, usesChai, isTypeScript);
  const names = [
    framework !== 'node:test' && framework,
    usesChai && 'chai',
    isTypeScript && framework !== 'vitest' && 'tsx',
  ];
  const devDependencies = Object.fromEntries(names.flatMap((name) => (name ? [[name, '*']] : [])));
  if (Object.keys(devDependencies).length === 0) return reference;
  const withManifest = await history.withFile(tree, 'package.json', JSON.stringify({ devDependencies }));
  return { ...reference, tree: withManifest, files: [...files, 'package.json'] };
}

/** vitest has jest's `expect`, and unlike jest it reads `import` and TypeScript without any settings. */
function frameworkOfGlobals(text: string, usesChai: boolean, isTypeScript: boolean): string {
  if (/\bjest\./.test(text) && !isTypeScript) return 'jest';
  if (/\bexpect\(/.test(text) && !usesChai) return 'vitest';
  return /\b(done|context\(|this\.timeout)/.test(text) ? 'mocha' : 'node:test';
}
