// Finds the modules of a project.

import { posix } from 'node:path';
import { groupBy, sortedBy } from '../../../../dataset/text/order.ts';
import { isWithin } from '../../../../dataset/text/paths.ts';
import type { Reference } from '../../../run/environment.ts';
import { readHeader } from '../tests/header.ts';
import { isBuilt } from '../tests/paths.ts';
import { type Directive, parseManifest, valuesOf } from './manifest.ts';

export interface GoModule {
  /** `.` for the top of the tree. */
  folder: string;
  /** The import path of that folder. */
  path: string;
  /** The oldest Go that its go.mod and go.work accept. */
  goVersions: string[];
  /** The path of the go.work that uses it. */
  workFile?: string;
  isVendored: boolean;
  /** False for code that has no go.mod, and is given one. */
  hasManifest: boolean;
}

/** The language's version for a project from before modules. Later ones changed what a loop's variable means. */
const BEFORE_MODULES = '1.15';

/** Lists a project's modules, the innermost first. The last one is the top of the tree. */
export async function readModules(reference: Reference): Promise<GoModule[]> {
  const { history, tree, files } = reference;
  const read = (name: string): Promise<{ folder: string; directives: Directive[] }[]> => {
    const paths = files.filter((path) => posix.basename(path) === name && isBuilt(path));
    return Promise.all(
      sortedBy(paths, posix.dirname)
        .reverse()
        .map(async (path) => ({
          folder: posix.dirname(path),
          directives: parseManifest(String(await history.file(tree, path))),
        })),
    );
  };
  const workspaces = await read('go.work');
  const modules = (await read('go.mod')).map(({ folder, directives }): GoModule => {
    const nearest = workspaces.find((each) => isInFolder(folder, each.folder));
    const uses = nearest ? valuesOf(nearest.directives, 'use').map((use) => posix.join(nearest.folder, use, '.')) : [];
    const workspace = uses.includes(folder) ? nearest : undefined;
    return {
      folder,
      path: valuesOf(directives, 'module')[0] ?? '',
      goVersions: valuesOf([...directives, ...(workspace?.directives ?? [])], 'go'),
      workFile: workspace && posix.join(workspace.folder, 'go.work'),
      isVendored: files.includes(posix.join(workspace?.folder ?? folder, 'vendor/modules.txt')),
      hasManifest: true,
    };
  });
  if (modules.some(({ folder }) => folder === '.')) return modules;
  const outside = files.filter(
    (path) => path.endsWith('.go') && isBuilt(path) && !modules.some(({ folder }) => isInFolder(path, folder)),
  );
  const path = (await guessImportPath(reference, outside)) ?? 'example.com/module';
  const goVersions = reference.commit ? [BEFORE_MODULES] : [];
  return [...modules, { folder: '.', path, goVersions, isVendored: false, hasManifest: false }];
}

/** Returns the module that a file or a folder is part of. */
export function moduleOf(path: string, modules: GoModule[]): GoModule {
  return modules.find(({ folder }) => isInFolder(path, folder)) as GoModule;
}

export function importPathOf(folder: string, modules: GoModule[]): string {
  const module = moduleOf(folder, modules);
  return posix.join(module.path, posix.relative(module.folder, folder));
}

export function isInFolder(path: string, folder: string): boolean {
  return folder === '.' || isWithin(path, folder);
}

/** Code without a go.mod shows its import path only where one of its packages imports another, or a test its own. */
async function guessImportPath({ history, tree }: Reference, paths: string[]): Promise<string | undefined> {
  const texts = (await history.readFiles(paths.map((path) => ({ commit: tree, path })))).map(String);
  const folders = [...new Set(paths.map(posix.dirname))];
  const topNames = texts.flatMap((text, at) => (paths[at]?.includes('/') ? [] : (readHeader(text).name ?? [])));
  const imports = texts.flatMap(
    (text) => text.match(/(?<=^(?:import)?\s+(?:[\w.]+ )?")[\w-]+\.[\w./-]+(?="\r?$)/gm) ?? [],
  );
  const guesses = imports.flatMap((imported) => {
    const folder = folders.find((each) => imported.endsWith(`/${each}`));
    const isTop = posix
      .basename(imported)
      .split(/\W/)
      .some((word) => topNames.includes(word));
    const guess = folder ? imported.slice(0, -folder.length - 1) : isTop ? imported : [];
    // An account is no project: `github.com/pkg/errors` is not the folder `errors` of `github.com/pkg`.
    return /^(github\.com|gitlab\.com|bitbucket\.org|golang\.org)\/[^/]+$/.test(String(guess)) ? [] : guess;
  });
  return [...groupBy(guesses, String).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}
