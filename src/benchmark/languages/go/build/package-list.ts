// Reads `go list`, which says from which files each package is compiled.

import { posix } from 'node:path';
import * as z from 'zod';
import { isWithin } from '../../../../dataset/text/paths.ts';
import { printedObjects } from '../json-stream.ts';
import { type GoModule, importPathOf, isInFolder } from '../modules/project.ts';
import type { PackagesToKeep } from './build-cache.ts';

/** A package with the build tags that some of its files ask for. */
export interface Target {
  folder: string;
  tags: string[];
}

const names = z.array(z.string()).default([]);
const packageSchema = z.object({
  ImportPath: z.string(),
  Dir: z.string().default(''),
  Standard: z.boolean().optional(),
  DepOnly: z.boolean().optional(),
  ForTest: z.string().optional(),
  /** The compiled package, with `-export`. */
  Export: z.string().optional(),
  Module: z.object({ Path: z.string() }).optional(),
  ...{
    Imports: names,
    GoFiles: names,
    CgoFiles: names,
    TestGoFiles: names,
    XTestGoFiles: names,
    IgnoredGoFiles: names,
  },
});

export interface ListedPackage extends z.output<typeof packageSchema> {
  /** Its folder in the tree. Absent if it is not compiled from the checkout. */
  folder?: string;
  /** The paths in the tree of its Go files that are compiled, with its tests. */
  files: string[];
}

/** A package comes after those that it imports. `root` is the checkout, as the sandbox sees it. */
export function readPackageList(json: string, root: string): ListedPackage[] {
  return printedObjects(json, packageSchema).map((listed) => {
    if (!isWithin(listed.Dir, root)) return { ...listed, files: [] };
    const folder = posix.relative(root, listed.Dir) || '.';
    const files = [listed.GoFiles, listed.CgoFiles, listed.TestGoFiles, listed.XTestGoFiles].flat();
    return { ...listed, folder, files: files.map((name) => posix.join(folder, name)) };
  });
}

/**
 * Sorts the packages that tests import by where they may be kept. One that has anything of the fix in it is kept nowhere,
 * and a release of one of the project's modules counts as the project's own.
 */
export function packagesToKeep(listed: ListedPackage[], modules: GoModule[], changed: string[]): PackagesToKeep {
  const unversioned = (path = ''): string => path.replace(/[/.]v\d+$/, '');
  const family = new Set(modules.map(({ path }) => unversioned(path)));
  // A package may embed a file from any folder below its own.
  const isChanged = (folder: string): boolean =>
    changed.some((path) => (path.endsWith('.go') ? posix.dirname(path) === folder : isInFolder(path, folder)));
  const [withFix, own] = [new Set<string>(), new Set<string>()];
  const kept: PackagesToKeep = { standard: [], dependencies: [], own: [] };
  for (const { ImportPath: path, Imports: imports, folder, Standard, DepOnly, ForTest, Module } of listed) {
    if (ForTest || !DepOnly || (folder && isChanged(folder)) || imports.some((each) => withFix.has(each)))
      withFix.add(path);
    else if (Standard) kept.standard.push(path);
    else if (folder || family.has(unversioned(Module?.Path)) || imports.some((each) => own.has(each))) own.add(path);
    else if (Module) kept.dependencies.push(path);
  }
  return { ...kept, own: [...own] };
}

/** Says why tests would be compiled without the fix, although they import a package that it changes. */
export function whyFixIsLeftOut(listed: ListedPackage[], modules: GoModule[], changed: string[]): string | undefined {
  const sources = changed.filter((path) => path.endsWith('.go'));
  if (listed.some(({ files }) => sources.some((path) => files.includes(path)))) return undefined;
  for (const path of sources) {
    const folder = posix.dirname(path);
    const found = listed.find(({ ImportPath }) => ImportPath === importPathOf(folder, modules));
    if (found?.Dir && found.folder !== folder)
      return `a release of ${found.ImportPath} is compiled, and not the checkout`;
    if (found?.IgnoredGoFiles.includes(posix.basename(path))) return `a build constraint leaves out ${path} here`;
  }
  return undefined;
}
