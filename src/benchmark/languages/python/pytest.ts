import { constants } from 'node:os';
import { join } from 'node:path';
import { distinct } from '../../../dataset/text/order.ts';
import type {
  Environment,
  EnvironmentDescription,
  Reference,
  TestReport,
  TestSelection,
  TreeCheckout,
  Workspace,
} from '../../run/environment.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { causeInMessages, causeOfRun } from '../toolchain/machine-causes.ts';
import { withoutPaths } from '../toolchain/without-paths.ts';
import { BytecodeCache } from './bytecode.ts';
import { harmlessLacks, PYTHON_CAUSES } from './failure-outcome.ts';
import { importRoots, locateModule } from './modules.ts';
import { readReport } from './pytest-report.ts';
import type { PytestSetup } from './pytest-setup.ts';
import { runScript } from './script.ts';
import { pythonScript } from './tools.ts';
import { pythonWorkspace } from './workspace.ts';

/** Runs a project's tests with pytest, in the sandbox. */
export class PytestEnvironment implements Environment {
  readonly description: EnvironmentDescription;
  readonly fingerprint: unknown;
  readonly #context: RunnerContext;
  readonly #reference: Reference;
  readonly #setup: PytestSetup;
  readonly #harmlessLacks = new Set<string>();
  /** Undefined on Python 2. */
  readonly #bytecode: BytecodeCache | undefined;

  constructor(context: RunnerContext, reference: Reference, setup: PytestSetup) {
    this.#context = context;
    this.#reference = reference;
    this.#setup = setup;
    this.fingerprint = setup;
    const { version, packages } = setup.interpreter;
    if (!version.startsWith('2.')) this.#bytecode = new BytecodeCache(context, reference, setup.interpreter);
    this.description = {
      interpreter: `Python ${version}`,
      packagesDate: setup.packagesDate,
      // The machine's other packages are the user's own business. A run reports those that it loaded.
      packages: setup.packagesDate === null ? {} : packages,
      undated: setup.undated ?? [],
    };
  }

  async run(
    fresh: TreeCheckout,
    selection: TestSelection,
    seed: number,
    seconds = this.#context.settings.timeout,
  ): Promise<TestReport> {
    const checkout = { ...fresh, bytecode: await this.#bytecode?.provide(fresh) };
    let report = await this.#runOnce(checkout, selection, seed, seconds);
    // One folder's broken conftest.py stops pytest before it runs anything, so each file gets a run of its own.
    const hasRunNothing = report.tests.length === 0 && report.unloaded.size === 0;
    if (hasRunNothing && selection.files.length > 1 && !report.timedOut && !report.doesNotCompile) {
      for (const file of selection.files)
        report = merged(report, await this.#runOnce(checkout, { ...selection, files: [file] }, seed, seconds));
    }
    return { ...report, harmlessLacks: [...this.#harmlessLacks] };
  }

  learn({ harmlessLacks = [] }: TestReport): void {
    for (const name of harmlessLacks) this.#harmlessLacks.add(name);
  }

  workspace(tree: string): Promise<Workspace> {
    return pythonWorkspace(this.#reference, this.#setup, tree);
  }

  async #runOnce(
    { tree, isReference, root, folder, bytecode }: TreeCheckout & { bytecode?: string },
    selection: TestSelection,
    seed: number,
    seconds: number,
  ): Promise<TestReport> {
    const { interpreter, loadsPlugins, keepsWarningFilters, ignoresConftest = false } = this.#setup;
    const build = await this.#setup.build?.(tree);
    if (build && 'problem' in build)
      return {
        ...build,
        tests: [],
        unloaded: new Map(),
        isTemporary: true,
        seconds: 0,
        timedOut: false,
        output: build.problem,
      };
    const files = new Set([...this.#reference.files, ...this.#reference.changed]);
    const modules = this.#reference.changed
      .filter((path) => path.endsWith('.py'))
      .map((path) => locateModule(path, files));
    const command = {
      script: 'run_tests.py',
      interpreter,
      job: {
        ...selection,
        roots: build ? [...distinct([...build.roots, '.']), join(build.folder, 'parts', 'site')] : importRoots(modules),
        generated: build && join(build.folder, 'parts', 'generated'),
        bytecode: bytecode && this.#context.sandbox.pathInside(folder, bytecode),
        changedModules: modules.map(({ name }) => name),
        libraries: interpreter.libraries,
        isBuilt: this.#setup.build !== undefined,
        namesPackages: selection.namesPackages === true && this.#setup.packagesDate === null,
        keepsWarningFilters,
        ignoresConftest,
      },
      forkServer: interpreter.version.startsWith('2.')
        ? undefined
        : [interpreter.executable, pythonScript('run_tests.py'), '--serve', ...interpreter.libraries],
      folder,
      cwd: root,
      readable: build && [build.folder],
      path: build && [join(build.folder, 'parts', 'bin')],
      env: {
        PYTHONHASHSEED: String(seed),
        // Each run has one core.
        OMP_NUM_THREADS: '1',
        ...(!loadsPlugins && { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' }),
      },
      limits: { seconds },
    };
    const { result, exit } = await runScript(this.#context.sandbox, command);
    this.#bytecode?.note(result, files);
    const isOutOfCpu = exit.signal === 'SIGPROF' || exit.exitCode === 128 + constants.signals.SIGPROF;
    if (selection.cpuLimit && isOutOfCpu) exit.exceeded ??= 'time';
    // The last words of a Python that crashed were captured by pytest, and are lost. A run without capture has them.
    if (exit.output.includes('Fatal Python error')) {
      const uncaptured = { ...command, env: { ...command.env, PYTEST_ADDOPTS: '-s' } };
      exit.output += (await runScript(this.#context.sandbox, uncaptured)).exit.output;
    }
    const sources = [...files].filter((path) => /\.(py|pyx|c|cpp)$/.test(path));
    const ownNames = new Set(sources.map((path) => locateModule(path, files).name.split('.')[0]));
    if (isReference) for (const name of harmlessLacks(result)) this.#harmlessLacks.add(name);
    const context = {
      isReference,
      isOwnModule: (name: string) => ownNames.has(name),
      harmlessLacks: this.#harmlessLacks,
    };
    const report = readReport(result, exit, context);
    report.isTemporary =
      exit.exceeded !== undefined || causeInMessages([report.problem ?? ''], PYTHON_CAUSES) !== undefined;
    const machine = causeOfRun(exit, PYTHON_CAUSES);
    if (machine) blameMachine(report, machine);
    if (exit.wasDiskFull) report.machineProblem = machine;
    const rootInside = this.#context.sandbox.pathInside(folder, root);
    for (const outcome of [...report.tests, ...report.unloaded.values()])
      outcome.why = withoutPaths(outcome.why, rootInside);
    // A test that fails without its conftest.py may only be missing what that file sets up.
    if (ignoresConftest && isReference)
      for (const test of report.tests) if (test.status === 'failed') test.status = 'not-run';
    return { ...report, problem: report.problem && withoutPaths(report.problem, rootInside) };
  }
}

/** Puts every failure in a report down to a lack of the machine. */
function blameMachine(report: TestReport, cause: string): void {
  for (const outcome of [...report.tests, ...report.unloaded.values()])
    if (outcome.status === 'failed' || outcome.status === 'not-run')
      Object.assign(outcome, { status: 'not-run', why: `${outcome.why}, and ${cause}` });
  if (report.problem) Object.assign(report, { problem: `${report.problem}, and ${cause}`, isTemporary: true });
}

function merged(a: TestReport, b: TestReport): TestReport {
  return {
    tests: [...a.tests, ...b.tests],
    unloaded: new Map([...a.unloaded, ...b.unloaded]),
    problem: a.problem ?? b.problem,
    isTemporary: a.isTemporary || b.isTemporary,
    machineProblem: a.machineProblem ?? b.machineProblem,
    packages: { ...a.packages, ...b.packages },
    stoppedEarly: a.stoppedEarly || b.stoppedEarly,
    mayHideLack: a.mayHideLack || b.mayHideLack,
    seconds: a.seconds + b.seconds,
    timedOut: a.timedOut || b.timedOut,
    output: a.output + b.output,
  };
}
