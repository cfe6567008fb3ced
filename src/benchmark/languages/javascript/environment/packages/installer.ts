import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { builtFolder } from '../../../../../dataset/storage/cache/built-folder.ts';
import { memoized } from '../../../../../dataset/storage/cache/memoized.ts';
import { sha256 } from '../../../../../dataset/text/digest.ts';
import { distinct } from '../../../../../dataset/text/order.ts';
import type { RunnerContext } from '../../../../run/settings.ts';
import { deleteFolder } from '../../../../sandbox/files.ts';
import { later, onFirstDayThatResolves } from '../../../toolchain/days.ts';
import { MachineError, NotCached } from '../../../toolchain/errors.ts';
import { majorOf } from '../node-versions.ts';
import { ownNode } from '../nodes.ts';
import { javascriptCache } from '../paths.ts';
import { type Gateway, withGateway } from '../registry/gateway.ts';
import { Registry } from '../registry/registry.ts';
import type { NodeInterpreter } from '../types.ts';
import { type Contents, listContents } from './contents.ts';
import { installFailure } from './install-failure.ts';
import { isLocked, lockToInstall, withoutOwnVersion } from './locks.ts';
import { type Manager, NPM, YARN } from './managers.ts';
import type { InstallPlan } from './plan.ts';

/** A project's packages in the cache. The sandbox can read them, and never change them. */
export interface Install extends Contents {
  /** Holds `contents.json`, and the node_modules under `tree`. */
  path: string;
  /** The folder of the package manager that runs the project's scripts. Its command is in `bin`. */
  manager: string;
  /** The day as of which packages were chosen. Absent if the lock file chose them all. */
  day?: string;
  /** The packages that were chosen without a known day of release. */
  undated: string[];
}

/** Raise this when the cache of an earlier release would give a different install. */
const CACHE_REVISION = 1;
const LIMITS = { install: { seconds: 1800 }, script: { seconds: 300 } };

/** Runs package managers in the sandbox, and keeps what they install. */
export class Installer {
  readonly #context: RunnerContext;
  readonly #registry: Registry;
  /** A build that failed is not tried again in this run. */
  readonly #build = memoized(builtFolder, String);

  constructor(context: RunnerContext) {
    this.#context = context;
    this.#registry = new Registry(context.settings.env);
  }

  /** Installs what a plan asks for. The packages' install scripts are run only if a Node is given for them. */
  async install(plan: InstallPlan, commitDay: string, scriptsOn?: NodeInterpreter): Promise<Install> {
    // Yarn 2 and later refuse to run a script without their own record of the install, which a checkout lacks.
    const manager = await this.#manager(plan.manager.kind === 'berry' ? YARN : plan.manager);
    const key = [{ ...plan, lock: plan.lock && withoutOwnVersion(plan.lock) }, scriptsOn && majorOf(scriptsOn)];
    return onFirstDayThatResolves(commitDay, async (day) => {
      // A release of the project itself from the day of its fix may hold that fix.
      const dayFor = (name: string): string => (Object.hasOwn(plan.ownPackages, name) ? later(commitDay, -1) : day);
      const cached = async (days: string[]): Promise<Install> => {
        const source = { registry: this.#registry, scratch: this.#context.scratch, dayFor };
        const path = await this.#cached('packages', [key, days], (folder) =>
          withGateway(source, async (gateway) => {
            const contents = await this.#runManager(plan, folder, gateway);
            const dating = await this.#dating(plan, gateway, day);
            writeFileSync(join(folder, 'contents.json'), JSON.stringify({ ...contents, ...dating }));
            if (scriptsOn) await this.#runScripts(contents, join(folder, 'tree'), scriptsOn, gateway);
          }),
        );
        return { ...JSON.parse(readFileSync(join(path, 'contents.json'), 'utf8')), path, manager };
      };
      // Commits of any day share the install of a lock, unless the lock turns out to leave a package open.
      const shared = plan.lock && day === commitDay ? await cached([]) : undefined;
      return shared && (shared.day ?? day) === day ? shared : cached([commitDay, day]);
    });
  }

  close(): Promise<void> {
    return this.#registry.close();
  }

  async #cached(kind: string, key: unknown, build: (folder: string) => Promise<void>): Promise<string> {
    const machine = [CACHE_REVISION, process.platform, process.arch, this.#registry.id()];
    const path = javascriptCache(kind, sha256(JSON.stringify([machine, key])).slice(0, 16));
    if (!this.#context.settings.install && !existsSync(path)) throw new NotCached();
    return this.#build(path, build);
  }

  #manager({ package: name, version, command, entry }: Manager): Promise<string> {
    return this.#cached('managers', [name, version], async (folder) => {
      const archive = await this.#registry.archive(name, version);
      if (!archive) throw new MachineError(`the registry lacks ${name} ${version}, which installs its packages`);
      const [unpacked, bin] = [join(folder, 'package'), join(folder, 'bin')];
      for (const each of [unpacked, bin]) mkdirSync(each);
      const args = ['tar', '-xzf', archive, '--strip-components=1', '--no-same-owner'];
      const exit = await this.#context.sandbox.run({
        args,
        folder: unpacked,
        readable: [archive],
        limits: LIMITS.script,
      });
      if (exit.exitCode !== 0) throw installFailure('tar', exit, unpacked);
      symlinkSync(join('..', 'package', entry), join(bin, command));
    });
  }

  /** Leaves only the node_modules in `tree`, since the manifests and the lock are those of a fix. */
  async #runManager(plan: InstallPlan, folder: string, gateway: Gateway): Promise<Contents> {
    const { manager, lock, manifests } = plan;
    const managerFolder = await this.#manager(manager);
    const work = join(folder, 'work');
    const files = { ...plan.files, ...(lock && { [lock.name]: lockToInstall(lock, plan) }) };
    for (const [workspace, manifest] of Object.entries(manifests))
      files[join(workspace, 'package.json')] = JSON.stringify(manifest);
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(work, path)), { recursive: true });
      writeFileSync(join(work, path), text);
    }
    const node = await ownNode();
    const exit = await this.#context.sandbox.run({
      args: [node.executable, join(managerFolder, 'package', manager.entry), ...manager.args],
      folder: work,
      readable: [...node.paths, managerFolder, ...gateway.readable],
      env: { ...manager.env, ...gateway.env, NO_COLOR: '1' },
      limits: LIMITS.install,
    });
    if (exit.exitCode !== 0 || exit.wasDiskFull) throw installFailure(manager.command, exit, work);
    const contents = listContents(work, plan);
    for (const workspace of Object.keys(manifests)) {
      const [from, to] = [join(work, workspace, 'node_modules'), join(folder, 'tree', workspace, 'node_modules')];
      mkdirSync(dirname(to), { recursive: true });
      if (existsSync(from)) renameSync(from, to);
    }
    await deleteFolder(work);
    return contents;
  }

  async #dating({ lock }: InstallPlan, { served }: Gateway, day: string): Promise<Pick<Install, 'day' | 'undated'>> {
    const chosen = served.filter(({ name, version }) => !lock || !isLocked(lock, name, version));
    const undated: string[] = [];
    for (const { name, version } of chosen)
      if (!(await this.#registry.releases(name))?.time[version]) undated.push(name);
    return { day: chosen.length > 0 ? day : undefined, undated: distinct(undated) };
  }

  /** Many scripts only download a browser or print a notice, so one that fails is passed over. */
  async #runScripts({ packages }: Contents, tree: string, node: NodeInterpreter, gateway: Gateway): Promise<void> {
    const npm = await this.#manager(NPM);
    const nodeGyp = join(npm, 'package/node_modules/@npmcli/run-script/lib/node-gyp-bin');
    const env = {
      ...gateway.env,
      npm_config_nodedir: dirname(dirname(node.executable)),
      npm_config_node_gyp: join(npm, 'package/node_modules/node-gyp/bin/node-gyp.js'),
    };
    for (const { path, scripts } of packages.filter(({ scripts }) => scripts.length > 0)) {
      const script = `PATH="$PWD/node_modules/.bin:$1:$PATH"; ${scripts.map((command) => `(${command})`).join(' && ')}`;
      const exit = await this.#context.sandbox.run({
        args: ['sh', '-c', script, 'sh', join(tree, 'node_modules', '.bin')],
        folder: tree,
        cwd: join(tree, path),
        readable: [...node.paths, npm, ...gateway.readable],
        path: [dirname(node.executable), nodeGyp],
        env,
        limits: LIMITS.script,
      });
      if (exit.wasDiskFull) throw installFailure('an install script', exit, tree);
    }
  }
}
