import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { distinct } from '../../../dataset/text/order.ts';
import type { Obstacle, Prepared, Reference, TestReport, TryOut } from '../../run/environment.ts';
import { dayOf, later, onFirstDayThatResolves } from '../toolchain/days.ts';
import { EnvironmentError, MachineError, NotCached } from '../toolchain/errors.ts';
import { failureReasons, hasFailure, lacksPackage } from './control.ts';
import { IndexError } from './index/package-index.ts';
import type { Installer } from './installer.ts';
import { type Interpreter, minorVersion } from './interpreters.ts';
import { releaseDay } from './manifests/python-versions.ts';
import type { Manifests } from './manifests/read.ts';
import { cleanRequirements, requirementName } from './manifests/requirement.ts';
import { requirementSets } from './manifests/requirement-sets.ts';
import { buildProject, isPackaged, isReusable, type ProjectBuild } from './project-build.ts';
import { PytestEnvironment } from './pytest.ts';
import type { PytestSetup } from './pytest-setup.ts';
import { withoutBounds } from './requirements.ts';

/** Packages take about this many days to support a new Python. No earlier packages are used with it. */
const SUPPORT_DAYS = 183;
/** Every environment has these. Virtual environments used to come with setuptools, so projects left it undeclared. */
const ALWAYS = ['pytest', 'setuptools'];

export interface ChosenPython {
  python: Interpreter;
  /** Why the Python of the commit's day could not be had, if this one only stands in for it. */
  lack?: string;
}

/**
 * Offers environments on one Python, with packages of the commit's day. The first has the project's test requirements.
 * If a test lacks a package, the next adds its optional requirements. If pytest does not start, the last drops their pins.
 */
export async function* datedEnvironments(
  installer: Installer,
  reference: Reference,
  manifests: Manifests,
  { python, lack }: ChosenPython,
  tryOut: TryOut,
): AsyncIterable<Prepared | Obstacle> {
  const supportedFrom = later(releaseDay(minorVersion(python)), SUPPORT_DAYS);
  const firstDay = distinct([dayOf(reference), supportedFrom]).at(-1) ?? supportedFrom;
  const buildOf = memoized(
    (tree: string) =>
      onFirstDayThatResolves(firstDay, (day) => buildProject(installer, reference, tree, manifests, { python, day })),
    String,
  );
  // Many projects' tests run without a build, so one that fails is reported and the tests are still tried.
  let ofReference: ProjectBuild | undefined;
  try {
    if (isPackaged(reference, manifests)) ofReference = await buildOf(reference.tree);
  } catch (error) {
    if (!(error instanceof EnvironmentError) || error instanceof MachineError || error instanceof NotCached)
      throw error;
    yield { obstacle: `the project does not build: ${error.message}` };
  }
  const differencesOf = memoized((tree: string) => reference.history.changedPaths(tree, reference.tree), String);
  const build: PytestSetup['build'] = async (tree, options) => {
    if (
      !ofReference ||
      tree === reference.tree ||
      (!options?.isExact && isReusable(ofReference, reference, await differencesOf(tree)))
    )
      return ofReference;
    return buildOf(tree).catch((error) => {
      if (!(error instanceof EnvironmentError || error instanceof IndexError)) throw error;
      const problem = `the project does not build: ${error.message}`;
      const isMachines = [MachineError, NotCached, IndexError].some((kind) => error instanceof kind);
      return { problem, machineProblem: isMachines ? problem : undefined };
    });
  };

  const { required, forTests, others } = requirementSets(manifests, ofReference);
  const without = cleanRequirements([ofReference?.name ?? manifests.name ?? '']).map(requirementName);
  const tried = new Set<string>();
  let keepsWarningFilters = true;
  let last: TestReport | undefined;

  async function* offer(optional: string[]): AsyncIterable<Prepared | Obstacle> {
    const installed = await onFirstDayThatResolves(firstDay, async (day) => {
      const requirements = { required: [...ALWAYS, ...required], optional };
      const interpreter = await installer.environment(requirements, { python, day, without });
      const { undated, packages } = interpreter;
      return { interpreter, undated, packagesDate: undated.length < Object.keys(packages).length ? day : 'undated' };
    });
    if (tried.has(installed.interpreter.executable)) return;
    tried.add(installed.interpreter.executable);
    // Tests can still pass in an environment that is not quite of the commit's day, but a failure there proves nothing.
    if (lack) yield { obstacle: lack };
    if (installed.packagesDate === 'undated') yield { obstacle: 'the package index does not date its packages' };
    const setup = { ...installed, loadsPlugins: true, build };
    const tryWith = (changes: Partial<PytestSetup> = {}): Promise<Prepared> =>
      tryOut(new PytestEnvironment(installer.context, reference, { ...setup, keepsWarningFilters, ...changes }));

    const first = await tryWith();
    last = first.control;
    yield first;
    // A project that makes warnings errors can fail on one that is new since its day, such as a table that has expired.
    if (keepsWarningFilters && hasFailure(first.control)) {
      const lenient = await tryWith({ keepsWarningFilters: false });
      last = lenient.control;
      yield lenient;
      keepsWarningFilters = failureReasons(lenient.control) === failureReasons(first.control);
    }
    if (last.unloaded.size > 0 && /cannot import name/.test(failureReasons(last)))
      yield await tryWith({ ignoresConftest: true });
  }

  yield* offer(forTests);
  const optional = last && lacksPackage(last) ? [...forTests, ...others] : forTests;
  yield* offer(optional);
  if (last?.tests.length === 0) yield* offer(optional.map(withoutBounds));
}
