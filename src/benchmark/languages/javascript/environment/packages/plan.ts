// Decides what a package manager is given. It never sees the checkout: only manifests, a lock and settings that are
// rewritten to hold nothing but the choice of packages. Commits that agree in those share one install.

import { posix } from 'node:path';
import { parse as parseIni, stringify as stringifyIni } from 'ini';
import { distinct } from '../../../../../dataset/text/order.ts';
import { escapesFolder } from '../../../../../dataset/text/paths.ts';
import { DEPENDENCY_FIELDS, dependencyNames, type Manifest } from '../../manifest.ts';
import { type Project, parseMapping } from '../project.ts';
import { isFromRegistry } from '../registry/addresses.ts';
import { chooseManager, type Lock, type Manager } from './managers.ts';
import { isUnneededTool } from './unneeded-tools.ts';

export interface InstallPlan {
  /** The project's folder in the tree. */
  folder: string;
  manager: Manager;
  lock?: Lock;
  /** The manifests to install from, by their folders. */
  manifests: Record<string, Manifest>;
  /** The text of the settings and patches, by their paths. */
  files: Record<string, string>;
  /** The folder of each of the project's own published packages, by its name. */
  ownPackages: Record<string, string>;
  /** Each dependency on a folder of the project: where its link belongs, and that folder. */
  folderLinks: [place: string, target: string][];
}

/** The settings of npm, pnpm and Yarn that choose packages or lay them out. The others name hosts or run code. */
const LAYOUT_SETTING =
  /^(packages|catalogs?|overrides|packageextensions|patcheddependencies|peerdependencyrules|ignoredoptionaldependencies|legacypeerdeps|autoinstallpeers|dedupepeer\w*|resolvepeersfromworkspaceroot|excludelinksfromlockfile|peerssuffixmaxlength|(link|prefer|hoist)workspacepackages|(shamefully)?hoist|(public)?hoistpattern|nmhoistinglimits|compressionlevel)$/;
/** Blanks the fields of a manifest that have no say in which packages are installed. */
const WITHOUT_SAY = {
  ...{ main: undefined, scripts: {}, engines: {}, volta: {}, packageManager: undefined },
  ...{ jest: undefined, mocha: undefined, babel: undefined, nyc: undefined },
};
/** npm has installed peer dependencies since this day. */
const NPM_7_DAY = '2021-02-02';

/** With `isLean`, the development tools that tests seldom load are left out. */
export function planInstall(project: Project, day: string, { isLean }: { isLean: boolean }): InstallPlan {
  const { manager, lock } = chooseManager(project);
  const left = new Set(isLean ? unneededTools(project) : []);
  const manifests: InstallPlan['manifests'] = {};
  const ownPackages: InstallPlan['ownPackages'] = {};
  for (const [folder, manifest] of project.manifests) {
    // The root's version changes with every release, and matters only to a workspace that depends on it.
    const version = project.manifests.size > 1 ? manifest.version : undefined;
    const pnpm = layoutSettings(manifest.pnpm);
    const kept = { ...manifest, ...WITHOUT_SAY, version, pnpm };
    for (const field of DEPENDENCY_FIELDS) {
      const entries = Object.entries(manifest[field]).filter(
        ([name, range]) => !left.has(name) && isInstallable(range),
      );
      kept[field] = Object.fromEntries(entries);
    }
    manifests[folder] = kept;
    if (manifest.name && !manifest.private) ownPackages[manifest.name] = folder;
  }
  const ignoresPeers =
    manager.kind === 'npm' && (lock ? !/"lockfileVersion":\s*[2-9]/.test(lock.text) : day < NPM_7_DAY);
  const files = settingsFiles(project, manager, ignoresPeers);
  return { folder: project.folder, manager, lock, manifests, files, ownPackages, folderLinks: folderLinks(project) };
}

/** Lists the tools that a project has only for development. One that an override refers to must stay. */
export function unneededTools({ root, manifests }: Project): string[] {
  const all = [...manifests.values()];
  const isUsed = (name: string): boolean =>
    all.some((each) => name in each.dependencies || name in each.peerDependencies || name === each.name) ||
    JSON.stringify([root.overrides, root.pnpm]).includes(`"$${name}"`);
  return distinct(all.flatMap(dependencyNames)).filter((name) => isUnneededTool(name) && !isUsed(name));
}

function folderLinks({ manifests }: Project): InstallPlan['folderLinks'] {
  return [...manifests].flatMap(([folder, manifest]) =>
    DEPENDENCY_FIELDS.flatMap((field) => Object.entries(manifest[field])).flatMap(([name, range]) => {
      const [, path] = /^(?:file|link|portal):(.*)/.exec(range) ?? [];
      if (path === undefined || /^[/~]|\.(tar|t?gz)$/.test(path)) return [];
      const link: [string, string] = [posix.join(folder, 'node_modules', name), posix.join(folder, path)];
      return escapesFolder(name) || link[1].startsWith('..') ? [] : [link];
    }),
  );
}

function isInstallable(range: string): boolean {
  return isFromRegistry(range) || /^(workspace|patch):/.test(range);
}

function settingsFiles({ files }: Project, { kind }: Manager, ignoresPeers: boolean): InstallPlan['files'] {
  const npmrc = { ...(ignoresPeers && { 'legacy-peer-deps': true }), ...parseIni(files.get('.npmrc') ?? '') };
  const yaml = { pnpm: 'pnpm-workspace.yaml', berry: '.yarnrc.yml', npm: '', yarn: '' }[kind];
  return {
    ...(yaml && Object.fromEntries([...files].filter(([path]) => /\.(patch|diff)$/.test(path)))),
    ...(files.has(yaml) && { [yaml]: JSON.stringify(layoutSettings(parseMapping(files.get(yaml)))) }),
    '.npmrc': stringifyIni(layoutSettings(npmrc)),
  };
}

function layoutSettings(settings: Record<string, unknown>): Record<string, unknown> {
  const isKept = (key: string): boolean => LAYOUT_SETTING.test(key.replaceAll('-', '').toLowerCase());
  return Object.fromEntries(Object.entries(settings).filter(([key]) => isKept(key)));
}
