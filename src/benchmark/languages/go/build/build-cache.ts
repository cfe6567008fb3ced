// Keeps compiled code from one run to the next. Only commands that compile add to it, and a run can only read it.

import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { builtFolder } from '../../../../dataset/storage/cache/built-folder.ts';
import { sha256 } from '../../../../dataset/text/digest.ts';
import { listFiles } from '../../../../dataset/upstream/folder-changes.ts';
import type { RunnerContext } from '../../../run/settings.ts';
import { deleteFolder, withFolder } from '../../../sandbox/files.ts';
import { MachineError } from '../../toolchain/errors.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import { goCache, type Toolchain } from '../toolchain.ts';
import { buildCacheIn, type GoCommand, type GoSetup, runCommand } from './command.ts';

/** The import paths of packages, by the folder that keeps them. Each kind may import only those before it. */
export type PackagesToKeep = Record<'standard' | 'dependencies' | 'own', string[]>;

/** Compiles packages without linking, and goes on after one that fails. */
const COMPILE = ['go', 'list', '-e', '-export', '-f', ' '];
const MAX_BINARIES = 24;

/** What one toolchain has compiled. */
export class BuildCache {
  readonly #context: RunnerContext;
  readonly #toolchain: Toolchain;
  readonly #name: string;
  /** Two records that start together would otherwise both compile the same packages. */
  readonly #inTurn = pLimit(1);
  readonly #kept = new Set<string>();
  readonly #binaries = new Map<string, string>();

  constructor(context: RunnerContext, toolchain: Toolchain) {
    this.#context = context;
    this.#toolchain = toolchain;
    this.#name = `${toolchain.version}-${shortHash(toolchain.root)}`;
  }

  /**
   * Returns the folders for a module, by its import path. Each has its own dependencies, since one module's may be a
   * later release of another. Its own packages last only as long as the runner.
   */
  folders(module: string): Record<keyof PackagesToKeep, string> {
    const folders = {
      standard: this.#standard,
      dependencies: goCache('compiled', this.#name, shortHash(module)),
      own: join(this.#context.scratch, `go-${this.#name}`, shortHash(module)),
    };
    for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
    return folders;
  }

  /** When the cache was started. It changes if the user deletes the cache. */
  get createdAt(): number {
    mkdirSync(this.#standard, { recursive: true });
    return lstatSync(this.#standard).birthtimeMs;
  }

  /** Only the compiler may see a project's own packages, since those of another commit may have the fix. */
  foldersForTests(module: string): string[] {
    const { standard, dependencies } = this.folders(module);
    return [standard, dependencies];
  }

  get #standard(): string {
    return goCache('compiled', this.#name, 'standard');
  }

  /** Compiles packages in a checkout in which no test has run, and keeps them. `flags` are for `go`. */
  keep(
    packages: PackagesToKeep,
    setup: Required<GoSetup>,
    place: Pick<GoCommand, 'folder' | 'cwd'>,
    flags: string[],
  ): Promise<void> {
    const folders = this.folders(setup.project.module.path);
    const isNew = (key: string): boolean => !this.#kept.has(key) && Boolean(this.#kept.add(key));
    return this.#inTurn(async () => {
      const standard = packages.standard.filter(isNew);
      // Every project reads these, so they are compiled where no project's files are.
      if (standard.length > 0) await this.#withoutProject({ args: [...COMPILE, ...standard] });
      const dependencies = packages.dependencies.filter((path) =>
        isNew(`${setup.project.moduleCache} ${flags} ${path}`),
      );
      for (const [paths, store] of [
        [dependencies, folders.dependencies],
        [packages.own, folders.own],
      ] as const)
        if (paths.length > 0)
          await this.#compileInto(store, setup, { ...place, args: [...COMPILE, ...flags, ...paths] });
      // The checkout's next command then links what is new.
      if (standard.length > 0 && dependencies.length + packages.own.length === 0)
        await deleteFolder(buildCacheIn(place.folder));
    });
  }

  /** Returns the path of `test2json`, with which `go test -json` runs tests. A recent Go has it only as source. */
  async test2json(): Promise<string> {
    const folder = await builtFolder(goCache('compiled', this.#name, 'tools'), (tools) =>
      this.#inTurn(() =>
        this.#withoutProject({ args: ['go', 'build', '-o', 'test2json', 'cmd/test2json'] }, (built, output) => {
          if (!existsSync(join(built, 'test2json')))
            throw new MachineError(
              `Go ${this.#toolchain.version} cannot build its test2json (${withoutPaths(output.trim(), built)})`,
            );
          copyFileSync(join(built, 'test2json'), join(tools, 'test2json'));
        }),
      ),
    );
    return join(folder, 'test2json');
  }

  /** Keeps a copy of a test binary that has not run yet, since the same tests are usually run on a tree several times. */
  saveBinary(key: string, path: string): void {
    const copy = join(this.#context.scratch, randomUUID());
    copyFileSync(path, copy);
    const replaced = this.#binaries.has(key) ? key : [...this.#binaries.keys()].at(-MAX_BINARIES);
    if (replaced !== undefined) {
      rmSync(this.#binaries.get(replaced) as string);
      this.#binaries.delete(replaced);
    }
    this.#binaries.set(key, copy);
  }

  /** Copies a saved binary to `path`. False if it is no longer kept. */
  restoreBinary(key: string, path: string): boolean {
    const copy = this.#binaries.get(key);
    if (copy) copyFileSync(copy, path);
    return copy !== undefined;
  }

  #withoutProject({ args }: Pick<GoCommand, 'args'>, then?: (folder: string, output: string) => void): Promise<void> {
    mkdirSync(this.#standard, { recursive: true });
    const setup = { toolchain: this.#toolchain, compiled: [this.#standard] };
    return withFolder(this.#context.scratch, async (parent) => {
      const folder = join(parent, 'empty');
      mkdirSync(folder);
      const output = await this.#compileInto(this.#standard, setup, { args, folder });
      then?.(folder, output);
    });
  }

  /** Runs a command with a new build cache, and copies what it adds there into `store`. Returns what it printed. */
  async #compileInto(store: string, setup: GoSetup, command: GoCommand): Promise<string> {
    const cache = buildCacheIn(command.folder);
    await deleteFolder(cache);
    const { output, exceeded, wasDiskFull } = await runCommand(this.#context.sandbox, setup, command);
    const isWhole = !exceeded && !wasDiskFull && lstatSync(cache, { throwIfNoEntry: false })?.isDirectory();
    const entries = isWhole ? listFiles(cache).filter((path) => /^[\da-f]{2}\/[\da-f]+-[ad]$/.test(path)) : [];
    for (const entry of entries) {
      const [from, to] = [join(cache, entry), join(store, entry)];
      if (!lstatSync(from).isFile() || existsSync(to)) continue;
      // Other processes read the store meanwhile, and must not find half of a file.
      const draft = `${to}.${randomUUID()}`;
      mkdirSync(dirname(to), { recursive: true });
      copyFileSync(from, draft);
      renameSync(draft, to);
    }
    return output;
  }
}

function shortHash(text: string): string {
  return sha256(text).slice(0, 12);
}
