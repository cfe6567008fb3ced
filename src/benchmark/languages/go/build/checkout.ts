// Compiles the packages of one checkout.

import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Reference, TestOutcome, TreeCheckout } from '../../../run/environment.ts';
import type { RunnerContext } from '../../../run/settings.ts';
import type { TextFile } from '../../../run/source-reader.ts';
import { deleteFolder, isPlainFile } from '../../../sandbox/files.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import { EnvironmentError, MachineError } from '../../toolchain/errors.ts';
import { causeOfRun } from '../../toolchain/machine-causes.ts';
import { isManifest } from '../modules/manifest.ts';
import { type GoModule, importPathOf, moduleOf } from '../modules/project.ts';
import { GO_CAUSES } from '../run/failure.ts';
import { customTags } from '../tests/header.ts';
import { lastTest } from '../tests/written-tests.ts';
import type { Toolchain } from '../toolchain.ts';
import type { BuildCache } from './build-cache.ts';
import { buildCacheIn, type GoCommand, type GoSetup, runCommand } from './command.ts';
import { compileOutcome, lacksModule } from './compile-error.ts';
import { type ListedPackage, packagesToKeep, readPackageList, type Target, whyFixIsLeftOut } from './package-list.ts';

/** A fix's project, and the Go that compiles it. */
export interface GoProject {
  context: RunnerContext;
  reference: Reference;
  modules: GoModule[];
  toolchain: Toolchain;
  cache: BuildCache;
}

/** What the checkouts of one environment share. */
export interface SharedBuilds {
  setupFor(folder: string): Promise<Required<GoSetup>>;
  /** What came of compiling each test binary, by a key that has the tree. */
  results: Map<string, Compiled>;
  /** The packages whose imports have been compiled ahead. */
  warmed: Set<string>;
}

export interface Compiled {
  /** The paths of the package's files that the build constraints let in. */
  files: string[];
  /** What the binary prints after its last test. */
  secret: string;
  /** What the compiler printed, if it failed. */
  errors?: string;
  /** Set if the binary would not have the fix in it. */
  whyUseless?: string;
}

/** Tests that have no binary. */
export interface Uncompiled {
  failure: TestOutcome;
  output: string;
}

export class GoCheckout {
  /** Set if the dependencies of a package could not be had. */
  lackOfModules: EnvironmentError | undefined;
  readonly #project: GoProject;
  readonly #shared: SharedBuilds;
  readonly #checkout: TreeCheckout;
  #hasManifestsOfFix = false;
  #hasRunBinary = false;

  constructor(project: GoProject, shared: SharedBuilds, checkout: TreeCheckout) {
    this.#project = project;
    this.#shared = shared;
    this.#checkout = checkout;
  }

  /** The top of the tree, as a command sees it. */
  get root(): string {
    return this.#project.context.sandbox.pathInside(this.#checkout.folder, this.#checkout.root);
  }

  /** Runs a test binary in the folder of its package. Nothing may be compiled for this checkout afterwards. */
  async runBinary(folder: string, command: Omit<GoCommand, 'folder' | 'cwd'>): Promise<Exit & { stdout: string }> {
    const { context, cache } = this.#project;
    const setup = await this.#shared.setupFor(folder);
    // The compiler's cache has links to folders that the tests do not see.
    if (!this.#hasRunBinary) await deleteFolder(buildCacheIn(this.#checkout.folder));
    this.#hasRunBinary = true;
    // The command must start in the package's module, which may have to be given a go.mod.
    const args = ['/bin/sh', '-c', 'cd "$0" && exec "$@"', join(this.#checkout.root, folder), ...command.args];
    const compiled = cache.foldersForTests(setup.project.module.path);
    return runCommand(context.sandbox, { ...setup, compiled }, { ...command, ...this.#place(folder), args });
  }

  /** Compiles a package's tests, which runs none of them. `beside` is one of their files, and `covered` are folders. */
  async compileTests(
    target: Target,
    beside: TextFile,
    covered: string[],
  ): Promise<(Compiled & { binary: string }) | Uncompiled> {
    const { cache, modules, reference } = this.#project;
    const { tree, folder, isReference } = this.#checkout;
    try {
      await this.#shared.setupFor(target.folder);
    } catch (error) {
      if (!(error instanceof EnvironmentError)) throw error;
      this.lackOfModules ??= error;
      return { failure: { status: 'not-run', why: error.message }, output: `${error.message}\n` };
    }
    const binary = join(folder, `${posix.basename(importPathOf(target.folder, modules))}-${randomUUID()}.test`);
    // A binary has the paths of its source in it, and tests find their data by them.
    const key = JSON.stringify([reference.tree, tree, this.root, target, covered]);
    let compiled = this.#shared.results.get(key);
    if (!compiled || (compiled.errors === undefined && !cache.restoreBinary(compiled.secret, binary))) {
      const compile = (): Promise<Compiled> => this.#compile(target, beside, covered, binary);
      compiled = await compile();
      if (lacksModule(compiled.errors ?? '', modules) && (await this.#takeManifestsOfFix())) compiled = await compile();
      if (compiled.errors === undefined) cache.saveBinary(compiled.secret, binary);
      this.#shared.results.set(key, compiled);
    }
    const { errors, whyUseless: why } = compiled;
    if (errors !== undefined)
      return { failure: compileOutcome(errors, { ...target, modules, isReference, root: this.root }), output: errors };
    return why === undefined ? { ...compiled, binary } : { failure: { status: 'not-run', why }, output: `${why}\n` };
  }

  /** Whether a source file is compiled here, and without an error. */
  async compiles({ path, text }: TextFile): Promise<boolean> {
    const target = { folder: posix.dirname(path), tags: customTags(text) };
    await this.#warm(target, []);
    const [listed] = await this.#list(target, ['-export']);
    return Boolean(listed?.Export && listed.files.includes(path));
  }

  async #compile(target: Target, beside: TextFile, covered: string[], binary: string): Promise<Compiled> {
    const { modules, reference } = this.#project;
    const secret = randomUUID();
    const imported = await this.#warm(target, ['-test']);
    const listed = imported ?? (await this.#list(target, []));
    const files = listed.find(({ folder, DepOnly }) => folder === target.folder && !DepOnly)?.files;
    const whyUseless = imported && whyFixIsLeftOut(imported, modules, reference.changed);

    const last = lastTest(beside, secret);
    const lastPath = join(this.#checkout.root, last.path);
    // The tree may have a link of that name.
    rmSync(lastPath, { force: true, recursive: true });
    writeFileSync(lastPath, last.text);
    const coverage = covered.length > 0 ? [`-coverpkg=${covered.map((each) => importPathOf(each, modules))}`] : [];
    const { exitCode, output } = await this.#go(target, ['test', '-c', '-ldflags=-s -w', '-o', binary, ...coverage]);
    rmSync(lastPath, { force: true });
    return {
      files: files ?? [],
      secret,
      whyUseless,
      errors: exitCode === 0 && isPlainFile(binary) ? undefined : output,
    };
  }

  /** On the fix, lists all that a package imports, and compiles that for every later run. Other trees add nothing. */
  async #warm(target: Target, flags: string[]): Promise<ListedPackage[] | undefined> {
    const { reference, modules, cache } = this.#project;
    if (this.#checkout.tree !== reference.tree) return undefined;
    const listed = await this.#list(target, ['-deps', ...flags]);
    const key = JSON.stringify([target, flags]);
    if (this.#shared.warmed.has(key)) return listed;
    this.#shared.warmed.add(key);
    const setup = await this.#shared.setupFor(target.folder);
    await cache.keep(
      packagesToKeep(listed, modules, reference.changed),
      setup,
      this.#place(target.folder),
      tagFlags(target),
    );
    return listed;
  }

  async #list(target: Target, flags: string[]): Promise<ListedPackage[]> {
    return readPackageList((await this.#go(target, ['list', '-e', '-json', ...flags])).stdout, this.root);
  }

  /** Runs `go` on a package. Throws if the machine stopped it, since that says nothing of the code. */
  async #go(target: Target, args: string[]): Promise<Exit & { stdout: string }> {
    const path = `./${posix.relative(moduleOf(target.folder, this.#project.modules).folder, target.folder)}`;
    const exit = await runCommand(this.#project.context.sandbox, await this.#shared.setupFor(target.folder), {
      ...this.#place(target.folder),
      args: ['go', ...args, ...tagFlags(target), path],
    });
    // The compiler quotes the code, which may hold any words.
    const output = exit.output.replace(/^\S+\.go:\d+.*/gm, '');
    const cause = exit.exceeded ? `it met the limit on ${exit.exceeded}` : causeOfRun({ ...exit, output }, GO_CAUSES);
    if (cause) throw new MachineError(`the compiler was stopped: ${cause}`);
    return exit;
  }

  /**
   * The fix's tests may import a module that only its go.mod has, and the lack of that shows no defect. This gives those
   * manifests to a tree that still has the parent's. False if it does not apply.
   */
  async #takeManifestsOfFix(): Promise<boolean> {
    const { history, tree: fixed, withoutFix, changed } = this.#project.reference;
    const { tree, root } = this.#checkout;
    const manifests = changed.filter(isManifest);
    if (this.#hasManifestsOfFix || manifests.length === 0) return false;
    if ((await history.changedPaths(withoutFix, tree)).some(isManifest)) return false;
    await deleteFolder(root);
    await history.checkOut(await history.overlay(tree, fixed, manifests), root);
    this.#hasManifestsOfFix = true;
    return true;
  }

  #place(folder: string): Pick<GoCommand, 'folder' | 'cwd'> {
    return {
      folder: this.#checkout.folder,
      cwd: join(this.#checkout.root, moduleOf(folder, this.#project.modules).folder),
    };
  }
}

function tagFlags({ tags }: Target): string[] {
  return tags.length > 0 ? [`-tags=${tags}`] : [];
}
