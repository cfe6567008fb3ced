import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { builtFolder } from '../../../dataset/storage/cache/built-folder.ts';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import { distinct } from '../../../dataset/text/order.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { EnvironmentError, NotCached } from '../toolchain/errors.ts';
import { buildSourceRelease } from './build-wheel.ts';
import { PackageIndex } from './index/package-index.ts';
import { type Interpreter, minorVersion } from './interpreters.ts';
import { type Requirements, resolveLeniently } from './requirements.ts';
import { type Resolution, Resolver, type SourceRelease, type Target } from './resolver.ts';
import { pythonCache, runLocalUv } from './tools.ts';

/** A virtual environment in the cache. The sandbox can read it, and never change it. */
export interface VirtualEnvironment extends Interpreter {
  undated: Resolution['undated'];
}

/** Raise this when the cache of an earlier release would give a different environment or build. */
const CACHE_REVISION = 1;
const COMPILE_SECONDS = 600;
/** In a larger environment, compiling every module takes longer than tests take to compile the few that they import. */
const MAX_COMPILED_PACKAGES = 30;

/** Makes virtual environments. Requirements that resolve to the same wheels share one. */
export class Installer {
  readonly context: RunnerContext;
  readonly #index: PackageIndex;
  readonly #resolver: Resolver;

  constructor(context: RunnerContext) {
    this.context = context;
    this.#index = new PackageIndex(context.settings.env);
    const buildOnce = memoized(
      (source: SourceRelease, target: Target) => buildSourceRelease(this, source, target),
      ({ archive }, { python }) => `${archive} ${python.executable}`,
    );
    this.#resolver = new Resolver(this.#index, context.settings.env, buildOnce);
  }

  /** Returns the cached folder for a key, after building it if it is not there and installing is allowed. */
  async cached(kind: string, key: unknown[], build: (folder: string) => Promise<unknown>): Promise<string> {
    const path = pythonCache(kind, sha256(JSON.stringify([CACHE_REVISION, this.#index.id(), key])).slice(0, 16));
    if (!this.context.settings.install && !existsSync(path)) throw new NotCached();
    return builtFolder(path, build);
  }

  async environment({ required, optional = [] }: Requirements, target: Target): Promise<VirtualEnvironment> {
    const { python, day, without = [], neededBy = [] } = target;
    const key = [python.executable, python.version, day, without, distinct(required), distinct(optional)];
    // A build tool that has no wheel is built with the same requirements, and must not wait for their resolution.
    const stored = await this.cached('resolutions', [...key, ...neededBy], async (folder) =>
      writeFileSync(
        join(folder, 'wheels.json'),
        JSON.stringify(await resolveLeniently(this.#resolver, { required, optional }, target)),
      ),
    );
    const { wheels, undated }: Resolution = JSON.parse(readFileSync(join(stored, 'wheels.json'), 'utf8'));
    const paths = wheels.map(({ path }) => path);
    const folder = await this.cached(
      'environments',
      [python.executable, python.version, paths.map((path) => basename(path))],
      (made) => this.#install(paths, python, made),
    );
    return {
      ...python,
      executable: join(folder, 'bin', 'python'),
      paths: [folder, ...python.paths],
      // The base Python's own packages stay off the import path.
      libraries: [],
      packages: Object.fromEntries(wheels.map(({ name, version }) => [name, version])),
      undated,
    };
  }

  close(): Promise<void> {
    return this.#index.close();
  }

  async #install(wheels: string[], python: Interpreter, folder: string): Promise<void> {
    const { settings, sandbox } = this.context;
    // uv starts the environment's Python only before it installs. Afterwards, that would run the packages' .pth files.
    const steps = [
      ['venv', '--no-project', '--python', python.executable, folder],
      ['pip', 'install', '--offline', '--no-index', '--no-deps', '--no-build', '--python', folder, ...wheels],
    ];
    for (const args of wheels.length > 0 ? steps : steps.slice(0, 1)) {
      const { ok, error } = await runLocalUv(args, settings.env);
      if (!ok) throw new EnvironmentError(`uv cannot install its packages (${error})`);
    }
    if (wheels.length > MAX_COMPILED_PACKAGES) return;
    // Tests cannot write here, so they would compile each module again on every run. `-I -S` runs no package's code.
    const packages = join(folder, 'lib', `python${minorVersion(python)}`, 'site-packages');
    await sandbox.run({
      args: [python.executable, '-I', '-S', '-m', 'compileall', '-qq', '-x', '/tests/', packages],
      folder,
      readable: [python.executable, ...python.paths],
      limits: { seconds: COMPILE_SECONDS },
    });
  }
}
