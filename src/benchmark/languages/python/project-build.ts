import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { valid } from '@renovatebot/pep440';
import type { Reference } from '../../run/environment.ts';
import { deleteFolder, withFolder } from '../../sandbox/files.ts';
import { type BuildTools, type Built, buildWheel } from './build-wheel.ts';
import type { Manifests } from './manifests/read.ts';
import type { Target } from './resolver.ts';
import { testPaths } from './test-paths.ts';

/**
 * What building a project adds to its checkout: its metadata, and files such as compiled extensions or `_version.py`.
 * Tests import the checkout itself, so the project is never installed.
 */
export interface ProjectBuild extends Built {
  /** The cached folder, in which `parts/` has what `runner/python/split_wheel.py` wrote. */
  folder: string;
}

const DOCUMENT = /\.(md|rst)$|^(docs?|changelog\w*)\/|^(CHANGE|NEWS|HISTORY|AUTHORS|CONTRIBUTORS|\.mailmap)[^/]*$/;

const BUILD_INPUT =
  /(^|\/)(setup\w*\.(py|cfg)|pyproject\.toml|meson\.build)$|\.(pyx|pxd|pxi|c|cc|cpp|cxx|h|hpp|rs|f|f90|po|in)$/;

/** Whether a tree has something that a wheel can be built from. */
export function isPackaged({ files }: Reference, { name, build }: Manifests): boolean {
  return files.includes('setup.py') || name !== undefined || build.backend !== undefined;
}

/** Builds a git tree of a project, or takes its build from the cache. Throws an `EnvironmentError` if it does not build. */
export async function buildProject(
  tools: BuildTools,
  reference: Reference,
  tree: string,
  manifests: Manifests,
  target: Target,
): Promise<ProjectBuild> {
  const { python, day } = target;
  const gitmodules = (await reference.history.file(tree, '.gitmodules'))?.toString() ?? '';
  const submodules = Array.from(gitmodules.matchAll(/^\s*path\s*=\s*(\w+)\s*$/gm), ([, name = '']) => name);
  const key = [tree, reference.commit?.id, python.executable, python.version, day, ...submodules];
  const checkOut = (folder: string): Promise<string[]> => reference.history.checkOut(tree, join(folder, 'tree'));

  const cachedBuild = async (key: unknown[]): Promise<ProjectBuild & { missing?: string[] }> => {
    const folder = await tools.cached('projects', key, async (folder) => {
      const missing = await checkOut(folder);
      const extra = reference.files.some((path) => /\/LC_MESSAGES\/.*\.po$/.test(path)) ? ['polib'] : [];
      const build = {
        step: 'project',
        folder,
        manifests,
        version: await versionOf(reference),
        extra,
        submodules,
      } as const;
      const built = await buildWheel(tools, build, target);
      for (const name of readdirSync(folder)) if (name !== 'parts') await deleteFolder(join(folder, name));
      writeFileSync(join(folder, 'built.json'), JSON.stringify({ ...built, missing }));
    });
    return { ...JSON.parse(readFileSync(join(folder, 'built.json'), 'utf8')), folder };
  };

  const build = await cachedBuild(key);
  if (!build.missing?.length) return build;
  // The clone may since have gained a submodule or a Git LFS file that this build lacked.
  const missing = await withFolder(tools.context.scratch, checkOut);
  return String(missing) === String(build.missing) ? build : cachedBuild([...key, missing]);
}

/**
 * Whether the reference's build also serves a tree that differs in these files. It does if they are only modules,
 * documents, tests, and new files that no build reads, such as a script that reproduces the defect.
 */
export function isReusable({ modules }: ProjectBuild, { files }: Reference, differing: string[]): boolean {
  const isTest = testPaths(files);
  const isUnread = (path: string): boolean => (!files.includes(path) || isTest(path)) && !BUILD_INPUT.test(path);
  return differing.every((path) => modules.includes(path) || DOCUMENT.test(path) || isUnread(path));
}

/** Makes a version from the nearest tag, as setuptools-scm would. A checkout has no git folder for it to read. */
async function versionOf({ history, commit }: Reference): Promise<string> {
  const { name = '', distance = 0 } = (commit && (await history.nearestTag(commit.id))) ?? {};
  const [release] = /\d+(\.\d+)+|\d+/.exec(name) ?? [];
  // Without a tag, a high number passes a project's checks of its own minimum version.
  if (release === undefined || !valid(release)) return '999.0.0';
  const parts = release.split('.').map(Number);
  while (parts.length < 3) parts.push(0);
  return distance === 0
    ? parts.join('.')
    : `${[...parts.slice(0, -1), (parts.at(-1) ?? 0) + 1].join('.')}.dev${distance}`;
}
