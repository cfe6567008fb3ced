// Chooses the versions of packages as of a day. uv does the solving, but against an index on loopback that offers only
// the releases of that day, and only as wheels. uv therefore never runs a source distribution's code: when it asks for
// such a release, the wheel is built in the sandbox.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { eq } from '@renovatebot/pep440';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { withFolder } from '../../sandbox/files.ts';
import { EnvironmentError, MachineError, Unresolvable } from '../toolchain/errors.ts';
import type { PackageIndex, PackageRelease, ReleaseFile } from './index/package-index.ts';
import { type Interpreter, minorVersion } from './interpreters.ts';
import { releasesAsOf } from './release-days.ts';
import { buildableSource } from './source-releases.ts';
import { pythonCache, runLocalUv } from './tools.ts';
import { type OfferedWheel, withWheelServer } from './wheel-server.ts';

/** The Python and the day that packages are chosen for. */
export interface Target {
  python: Interpreter;
  day: string;
  /** Packages to leave out, whatever requires them. */
  without?: string[];
  /** The file names of the source distributions whose builds are waiting for these packages. */
  neededBy?: string[];
}

export interface Resolution {
  wheels: { name: string; version: string; path: string }[];
  /** The packages whose release has no known day, and may therefore be newer than the target's day. */
  undated: string[];
}

export interface SourceRelease {
  name: string;
  version: string;
  /** The path of the downloaded archive. */
  archive: string;
}

/** How many source distributions may fail to build, and be passed over, in one resolution. */
const MAX_FAILED_BUILDS = 3;

export class Resolver {
  readonly #index: PackageIndex;
  readonly #env: RunnerSettings['env'];
  readonly #buildWheel: (source: SourceRelease, target: Target) => Promise<string>;
  readonly #download = memoized(
    async (name: string, file: ReleaseFile): Promise<string> => {
      const path = pythonCache('downloads', this.#index.id(), name, file.filename);
      mkdirSync(dirname(path), { recursive: true });
      if (!existsSync(path)) await this.#index.download(file, path);
      return path;
    },
    (_, { url }) => url,
  );

  constructor(
    index: PackageIndex,
    env: RunnerSettings['env'],
    buildWheel: (source: SourceRelease, target: Target) => Promise<string>,
  ) {
    this.#index = index;
    this.#env = env;
    this.#buildWheel = buildWheel;
  }

  /** Throws `Unresolvable` if the requirements cannot be met, and an `IndexError` if the index fails. */
  async resolve(requirements: string[], target: Target): Promise<Resolution> {
    const failedBuilds = new Map<string, string>();
    for (;;) {
      const known = failedBuilds.size;
      try {
        return await this.#resolveOnce(requirements, target, failedBuilds);
      } catch (error) {
        if (!(error instanceof Unresolvable)) throw error;
        if (failedBuilds.size > known && failedBuilds.size <= MAX_FAILED_BUILDS) continue;
        throw new Unresolvable([...failedBuilds.values()][0] ?? error.message);
      }
    }
  }

  async #resolveOnce(requirements: string[], target: Target, failedBuilds: Map<string, string>): Promise<Resolution> {
    const fetched: { name: string; release: PackageRelease; path: string }[] = [];
    const offer = (name: string, release: PackageRelease, file: ReleaseFile): OfferedWheel => ({
      ...file,
      // `py30` suits every Python 3, and ranks below every real wheel.
      filename:
        file.kind === 'wheel' ? file.filename : `${name.replaceAll('-', '_')}-${release.version}-py30-none-any.whl`,
      fetch: async () => {
        let path = await this.#download(name, file);
        if (file.kind === 'sdist') {
          const neededBy = [...(target.neededBy ?? []), file.filename];
          const source = { name, version: release.version, archive: path };
          path = await this.#buildWheel(source, { python: target.python, day: target.day, neededBy }).catch((error) => {
            // Passing over a release for this machine's fault would leave a wrong resolution in the cache.
            if (!(error instanceof EnvironmentError) || error instanceof MachineError) throw error;
            failedBuilds.set(file.filename, `${name} ${release.version} does not build: ${error.message}`);
            throw new Unresolvable(error.message);
          });
        }
        fetched.push({ name, release, path });
        return path;
      },
    });
    const wheelsOf = async (name: string): Promise<OfferedWheel[]> =>
      releasesAsOf(await this.#index.releases(name), target.day).flatMap((release, index, all) => {
        const source = buildableSource(release, all.slice(index + 1), minorVersion(target.python));
        const canBuild = source && !failedBuilds.has(source.filename) && !target.neededBy?.includes(source.filename);
        const files = [...release.files.filter(({ kind }) => kind === 'wheel'), ...(canBuild ? [source] : [])];
        return files.map((file) => offer(name, release, file));
      });

    const pins = await withWheelServer(memoized(wheelsOf, String), (url) => this.#solve(url, requirements, target));
    const chosen = pins.map(([name, version = '']) => {
      const found = fetched.find((each) => each.name === name && eq(each.release.version, version));
      if (!found) throw new EnvironmentError(`uv chose ${name} ${version} without reading it`);
      return found;
    });
    return {
      wheels: chosen.map(({ name, release, path }) => ({ name, version: release.version, path })),
      undated: chosen.filter(({ release }) => release.day === undefined).map(({ name }) => name),
    };
  }

  /** Returns the name and the version of each package that uv chooses. */
  async #solve(url: string, requirements: string[], { python, day, without = [] }: Target): Promise<string[][]> {
    const args = ['pip', 'compile', '--no-build', '--no-cache', '--no-header', '--no-annotate', '--index-url', url];
    const { ok, stdout, error } = await withFolder(tmpdir(), (folder) => {
      // An override replaces every requirement on a package, and this marker is never true.
      const overrides = join(folder, 'overrides.txt');
      writeFileSync(overrides, without.map((name) => `${name}; sys_platform == "none"\n`).join(''));
      const places = ['--overrides', overrides, '--python', python.executable];
      return runLocalUv([...args, ...places, '-'], this.#env, requirements.join('\n'));
    });
    if (!ok) throw new Unresolvable(`its packages cannot be resolved as of ${day} (${error.replaceAll(url, '')})`);
    return Array.from(stdout.matchAll(/^([\w.-]+)==([^\s;]+)/gm), (match) => match.slice(1));
  }
}
