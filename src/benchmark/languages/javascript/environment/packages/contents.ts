// Lists what a package manager has installed. `link-packages.cjs` lays that into a checkout.

import { type Dirent, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readResult } from '../../../../sandbox/files.ts';
import { parseManifest } from '../../manifest.ts';
import type { InstallPlan } from './plan.ts';

export interface InstalledPackage {
  path: string;
  name: string;
  version: string;
  /** The commands that it asks to have run once it is installed. */
  scripts: string[];
}

/** Paths are relative to the project's folder, and to the install's `tree`. */
export interface Contents {
  folder: string;
  /** The entries of the project's node_modules that lead to the same place in the install. */
  installedLinks: string[];
  /** The entries that lead to a folder of the checkout. */
  ownLinks: [place: string, target: string][];
  packages: InstalledPackage[];
}

export function listContents(tree: string, { folder, manifests, ownPackages, folderLinks }: InstallPlan): Contents {
  const installedLinks: string[] = [];
  const ownLinks = [...folderLinks];
  const folders = Object.keys(manifests).map((workspace) => posix.join(workspace, 'node_modules'));
  for (const modules of folders) {
    for (const name of entriesOf(join(tree, modules)).filter((name) => name === '.bin' || !name.startsWith('.'))) {
      const place = posix.join(modules, name);
      // A published release of the project must not stand in for the checkout.
      const own = workspaceOf(tree, place) ?? (Object.hasOwn(ownPackages, name) ? ownPackages[name] : undefined);
      if (own === undefined) installedLinks.push(place);
      else ownLinks.push([place, own]);
    }
  }
  return { folder, installedLinks, ownLinks, packages: folders.flatMap((modules) => packagesIn(tree, modules)) };
}

/** The folder of the project to which a link leads, if it does. */
function workspaceOf(tree: string, place: string): string | undefined {
  if (!lstatSync(join(tree, place)).isSymbolicLink()) return undefined;
  const target = posix.join(posix.dirname(place), readlinkSync(join(tree, place)));
  return target.includes('node_modules/') || target.startsWith('..') ? undefined : target;
}

/** Finds every package below a node_modules, without following links. pnpm keeps the real folders in `.pnpm`. */
function packagesIn(tree: string, modules: string): InstalledPackage[] {
  return entriesOf(join(tree, modules)).flatMap((entry) => {
    const path = posix.join(modules, entry);
    if (!lstatSync(join(tree, path)).isDirectory()) return [];
    if (entry === '.pnpm') return packagesIn(tree, path);
    const nested = packagesIn(tree, `${path}/node_modules`);
    const { name, version, scripts = {} } = parseManifest(readResult(join(tree, path, 'package.json'))) ?? {};
    if (!name || !version) return nested;
    const isNative = lstatSync(join(tree, path, 'binding.gyp'), { throwIfNoEntry: false }) && !scripts.preinstall;
    const commands = [scripts.preinstall, scripts.install ?? (isNative && 'node-gyp rebuild'), scripts.postinstall];
    return [{ path, name, version, scripts: commands.flatMap((command) => command || []) }, ...nested];
  });
}

/** The names in a node_modules. Those in a scope's folder are given with their scope. */
function entriesOf(modules: string): string[] {
  if (!lstatSync(modules, { throwIfNoEntry: false })?.isDirectory()) return [];
  const isScope = (entry: Dirent): boolean => /^@[^@]*$/.test(entry.name) && entry.isDirectory();
  return readdirSync(modules, { withFileTypes: true }).flatMap((entry) =>
    isScope(entry) ? readdirSync(join(modules, entry.name)).map((name) => `${entry.name}/${name}`) : entry.name,
  );
}
