// Reads from a git tree what decides a project's packages.

import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parseAllDocuments } from 'yaml';
import { decodeLeniently } from '../../../../dataset/text/decode.ts';
import { escapesFolder } from '../../../../dataset/text/paths.ts';
import type { Reference } from '../../../run/environment.ts';
import { type Manifest, parseManifest } from '../manifest.ts';

/** A package.json with its workspaces, which are installed together. */
export interface Project {
  /** Its folder in the tree, or `.`. Every other path is relative to this one. */
  folder: string;
  root: Manifest;
  /** The manifests of the root and the workspaces, by their folders. */
  manifests: Map<string, Manifest>;
  /** The text of each file beside the root's manifest that has a say: lock files, settings and patches. */
  files: Map<string, string>;
}

const DECIDING_FILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|\.npmrc|\.yarnrc\.yml|\.nvmrc|\.node-version|\.tool-versions|(\.yarn\/)?patches\/.*\.(patch|diff))$/;
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte)$/;

/**
 * Finds the projects whose packages the changed code can load, outermost first. Most trees have one. A folder that holds
 * all the changed code is another if it has a package.json of its own, and is no workspace.
 */
export async function readProjects({ history, tree, files, changed }: Reference): Promise<Project[]> {
  const read = async (path: string): Promise<string> =>
    decodeLeniently((await history.file(tree, path)) ?? Buffer.alloc(0));
  const [first = '.', ...others] = changed.filter((path) => SOURCE.test(path));
  const shared = foldersAbove(first).filter((folder) => others.every((path) => foldersAbove(path).includes(folder)));
  const projects: Project[] = [];
  for (const folder of shared.reverse()) {
    if (projects.some((outer) => outer.manifests.has(posix.relative(outer.folder, folder)))) continue;
    const start = folder === '.' ? '' : `${folder}/`;
    const within = files
      .filter((path) => path.startsWith(start) && !escapesFolder(path))
      .map((path) => path.slice(start.length));
    const project = within.includes('package.json') && (await readProject(within, (path) => read(start + path)));
    if (project) projects.push({ ...project, folder });
  }
  return projects;
}

/** Lists the folders that hold a path, from the nearest to `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === path ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Parses the last document of a YAML file. One that is damaged or is no mapping counts as empty. */
export function parseMapping(yaml = ''): Record<string, unknown> {
  const document = parseAllDocuments(yaml, { uniqueKeys: false }).at(-1);
  const value = document?.errors.length === 0 && document.toJS({ maxAliasCount: -1 });
  return value && typeof value === 'object' ? value : {};
}

async function readProject(
  paths: string[],
  read: (path: string) => Promise<string>,
): Promise<Omit<Project, 'folder'> | undefined> {
  const root = parseManifest(await read('package.json'));
  if (!root) return undefined;
  const files = new Map<string, string>();
  for (const path of paths) if (DECIDING_FILE.test(path)) files.set(path, await read(path));

  const { workspaces = [] } = root;
  const declared =
    parseMapping(files.get('pnpm-workspace.yaml')).packages ??
    ('packages' in workspaces ? workspaces.packages : workspaces);
  const globs = [declared].flat().map((glob) => posix.join(String(glob).replace(/^!\.\//, '!'), 'package.json'));
  const ignore = ['**/node_modules/**', ...globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))];
  const isWorkspace = picomatch(
    globs.filter((glob) => !glob.startsWith('!')),
    { ignore },
  );
  const manifests = new Map([['.', root]]);
  for (const path of paths.filter((path) => path.endsWith('/package.json') && isWorkspace(path))) {
    const manifest = parseManifest(await read(path));
    if (manifest) manifests.set(posix.dirname(path), manifest);
  }
  return { root, manifests, files };
}
