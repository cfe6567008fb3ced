import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { shellWord } from '../../../dataset/text/phrases.ts';
import type {
  Environment,
  EnvironmentDescription,
  TestReport,
  TestSelection,
  TreeCheckout,
  Workspace,
} from '../../run/environment.ts';
import { EnvironmentError } from '../toolchain/errors.ts';
import { GoCheckout, type GoProject, type SharedBuilds } from './build/checkout.ts';
import { describeAccess } from './build/command.ts';
import { moduleCache } from './modules/download.ts';
import { type GoModule, importPathOf, moduleOf } from './modules/project.ts';
import { runTests } from './run/run-tests.ts';
import { readTestFile, selectPackages } from './run/selection.ts';

/** A Go, with the modules that a fix and its parent need. */
export class GoEnvironment implements Environment {
  readonly description: EnvironmentDescription;
  readonly fingerprint: unknown;
  readonly #project: GoProject;
  readonly #shared: SharedBuilds;
  readonly #testFile = memoized(readTestFile, (path, text) => `${path}\0${text}`);
  /** The folder of the first tests that were run, which are the record's own. */
  #testedFolder: string | undefined;

  /** `packagesDate` is null on the machine's own Go. */
  constructor(project: GoProject, packagesDate: string | null) {
    const { context, reference, modules, toolchain, cache } = project;
    this.#project = project;
    // Only a run on the fix fills the build cache, so a new cache needs that run again.
    this.fingerprint = [toolchain.root, cache.createdAt];
    const packagesFrom = modules.some(({ hasManifest }) => hasManifest) ? 'go.sum' : 'the standard library';
    this.description = {
      interpreter: `Go ${toolchain.version}`,
      packagesDate,
      packages: {},
      undated: [],
      packagesFrom,
    };
    const setupOf = memoized(
      async (module: GoModule) => ({
        toolchain,
        compiled: Object.values(cache.folders(module.path)),
        project: { module, moduleCache: await moduleCache(context, toolchain, reference, module) },
      }),
      ({ folder }) => folder,
    );
    this.#shared = { setupFor: (folder) => setupOf(moduleOf(folder, modules)), results: new Map(), warmed: new Set() };
  }

  async run(checkout: TreeCheckout, selection: TestSelection, _seed: number, seconds?: number): Promise<TestReport> {
    const project = this.#project;
    const { history } = project.reference;
    const packages = await selectPackages(selection, {
      paths: await history.files(checkout.tree),
      read: async (path) => this.#testFile(path, String((await history.file(checkout.tree, path)) ?? '')),
      importPathOf: (folder) => importPathOf(folder, project.modules),
    });
    this.#testedFolder ??= packages[0]?.folder;
    const build = new GoCheckout(project, this.#shared, checkout);
    return runTests({
      project,
      checkout,
      build,
      packages,
      selection,
      seconds: seconds ?? project.context.settings.timeout,
    });
  }

  async workspace(): Promise<Workspace> {
    const { context, toolchain, cache, modules } = this.#project;
    const folder = this.#testedFolder ?? '.';
    const module = moduleOf(folder, modules);
    const setup = await this.#shared.setupFor(folder).catch((error) => {
      if (error instanceof EnvironmentError) return error;
      throw error;
    });
    const project = setup instanceof Error ? undefined : setup.project;
    const inModule = (command: string): string =>
      module.folder === '.' ? command : `sh -c ${shellWord(`cd ${shellWord(module.folder)} && ${command}`)}`;
    return {
      ...describeAccess(context.sandbox, { toolchain, compiled: cache.foldersForTests(module.path), project }),
      leftovers: ['*.test', ...(module.hasManifest ? [] : ['/go.mod'])],
      examples: ['go test ./...', 'go test -run TestName .'].map(inModule),
      lack: setup instanceof Error ? setup.message : undefined,
    };
  }
}
