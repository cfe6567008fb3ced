import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { gt, valid } from 'semver';
import { distinct } from '../../../../dataset/text/order.ts';
import { isWithin } from '../../../../dataset/text/paths.ts';
import { shellWord } from '../../../../dataset/text/phrases.ts';
import type { EnvironmentDescription, TreeCheckout, Workspace } from '../../../run/environment.ts';
import type { RunnerContext } from '../../../run/settings.ts';
import { readResult } from '../../../sandbox/files.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import { dependencyNames, parseManifest } from '../manifest.ts';
import { type BuildScript, builder, buildFailure } from './build.ts';
import type { Install } from './packages/installer.ts';
import { environmentScript } from './paths.ts';
import { foldersAbove, type Project } from './project.ts';
import type { NodeCommand, NodeEnvironment, NodeInterpreter } from './types.ts';

export interface Setup {
  node: NodeInterpreter;
  /** Outermost first. */
  projects: Project[];
  installs: Install[];
  /** The day of the commit. Null for a module on its own. */
  day: string | null;
  /** The script of a project to run before its tests. */
  build?: BuildScript;
  /** Receives the reason if that script fails on the reference. */
  onBuildFailure?(reason: string): void;
}

const ENV = {
  npm_config_update_notifier: 'false',
  // Left alone, pnpm and Yarn would fetch the version that the project names, or install again before a script.
  npm_config_manage_package_manager_versions: 'false',
  npm_config_verify_deps_before_run: 'false',
  SKIP_YARN_COREPACK_CHECK: '1',
  YARN_IGNORE_PATH: '1',
};

export function nodeEnvironment({ sandbox, settings, scratch }: RunnerContext, setup: Setup): NodeEnvironment {
  const { node, installs, build } = setup;
  const linker = environmentScript('link-packages.cjs');
  const readable = [...node.paths, dirname(linker), ...installs.flatMap(({ path, manager }) => [path, manager])];
  const hidden = laterReleases(setup);
  const link = [node.executable, linker, ...installs.map(({ path }) => path)].map(shellWord).join(' ');
  const launcher = (steps: string[]): string[] => ['/bin/sh', '-c', [variables(setup), ...steps].join('\n'), 'sh'];
  const linked = new WeakSet<TreeCheckout>();
  const findPackage: NodeEnvironment['findPackage'] = (name, from) => installedPackage(installs, name, from);

  /** Runs lines of the shell at the top of a checkout, and before the first of them links the packages. */
  function runSteps(checkout: TreeCheckout, steps: string[], command: NodeCommand = { args: [] }): Promise<Exit> {
    const linking = linked.has(checkout) ? [] : [`${link} || exit`];
    linked.add(checkout);
    return sandbox.run({
      args: [...launcher([...linking, ...steps]), ...command.args],
      folder: checkout.folder,
      cwd: checkout.root,
      readable: [...readable, ...(command.readable ?? [])],
      hidden,
      env: { ...ENV, ...command.env },
      limits: { seconds: command.seconds ?? settings.timeout },
    });
  }
  const buildOnce = build && builder(build, scratch, runSteps);

  return {
    node,
    description: describe(setup, findPackage),
    findPackage,
    async run(checkout, { args, cwd = checkout.root, readable = [], ...command }) {
      const { exit, archive } = (!linked.has(checkout) && (await buildOnce?.(checkout))) || {};
      if (exit?.exceeded) return exit;
      const failure = build && exit && buildFailure(build, exit, sandbox.pathInside(checkout.folder, checkout.root));
      if (failure && checkout.isReference) setup.onBuildFailure?.(failure);
      const steps = [...(archive ? [`tar -xf ${shellWord(archive)} || exit`] : []), 'cd "$1" && shift && exec "$@"'];
      const ran = await runSteps(checkout, steps, {
        ...command,
        args: [cwd, ...args],
        readable: [...readable, archive ?? []].flat(),
      });
      return { ...ran, buildFailure: failure };
    },
    workspace: async (): Promise<Workspace> => ({
      launcher: launcher([`${link} && exec "$@"`]),
      readable,
      hidden,
      env: ENV,
      leftovers: ['node_modules', '.nyc_output/', '*.tsbuildinfo'],
      examples: [...(build ? [`npm run ${build.name}`] : []), 'npm run', 'node --version'],
    }),
  };
}

/** The shell's commands that set the search paths, from the top of a checkout. */
function variables({ node, installs }: Setup): string {
  const inner = installs.toReversed();
  const modules = inner.map(({ folder }) => `"$PWD"/${shellWord(posix.join(folder, 'node_modules'))}`);
  const programs = [dirname(node.executable), ...inner.map(({ manager }) => join(manager, 'bin'))].map(shellWord);
  const path = [...modules.map((folder) => `${folder}/.bin`), ...programs, '"$PATH"'];
  // An installed package lies outside the checkout, and finds the project's own packages only through NODE_PATH.
  // pnpm's commands also search where it hoists packages.
  const hoisted = inner.map(({ path }) => join(path, 'tree/node_modules/.pnpm/node_modules')).filter(existsSync);
  return `export PATH=${path.join(':')} NODE_PATH=${[...modules, ...hoisted.map(shellWord)].join(':')}`;
}

function installedPackage(installs: Install[], name: string, from: string): string | undefined {
  for (const above of foldersAbove(posix.join(from, 'package.json')))
    for (const { folder, path, installedLinks } of installs) {
      const place = posix.relative(folder, posix.join(above, 'node_modules', name));
      const link = join(path, 'tree', place);
      if (!installedLinks.includes(place) || !existsSync(link)) continue;
      // An install script may have left a link to any folder.
      return isWithin(realpathSync(link), path) ? realpathSync(link) : undefined;
    }
  return undefined;
}

/** The installed releases of the project's own packages that came after the checkout's, and so may hold its fix. */
function laterReleases({ projects, installs }: Setup): string[] {
  const own = projects.flatMap(({ manifests }) => [...manifests.values()]).filter((manifest) => !manifest.private);
  // A project that is numbered only when it is published has 0.0.0 in its manifest.
  const isLater = (name: string, version: string): boolean =>
    own.some(
      (each) =>
        each.name === name &&
        valid(version) &&
        valid(each.version) &&
        !each.version?.startsWith('0.0.0') &&
        gt(version, each.version ?? ''),
    );
  return installs.flatMap(({ path, packages }) =>
    packages.filter(({ name, version }) => isLater(name, version)).map((each) => join(path, 'tree', each.path)),
  );
}

/** Lists only the packages that each project's root names, since their own dependencies run to hundreds. */
function describe(
  { node, projects, installs, day }: Setup,
  find: NodeEnvironment['findPackage'],
): EnvironmentDescription {
  const versions = projects.flatMap(({ folder, root }) =>
    dependencyNames(root).flatMap((name) => {
      const found = find(name, folder);
      const version = found && parseManifest(readResult(join(found, 'package.json')))?.version;
      return version ? [[name, version]] : [];
    }),
  );
  return {
    interpreter: `Node ${node.version}`,
    packagesDate: distinct(installs.flatMap((install) => install.day ?? [])).at(-1) ?? day,
    packages: Object.fromEntries(versions),
    undated: distinct(installs.flatMap(({ undated }) => undated)),
  };
}
