import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { Adapter, Obstacle, Pair } from '../../run/environment.ts';
import type { AdapterContext } from '../../run/settings.ts';
import { type ChosenPython, datedEnvironments, dayOf } from './dated-environments.ts';
import { NEEDS_NETWORK, NETWORK_ERROR } from './failure-outcome.ts';
import { IndexError } from './index/package-index.ts';
import { pythonOfVersion } from './install-python.ts';
import { Installer } from './installer.ts';
import { Interpreters } from './interpreters.ts';
import { pythonsFor, releaseDay, substitutePythons } from './manifests/python-versions.ts';
import { type Manifests, readManifests } from './manifests/read.ts';
import { PytestEnvironment } from './pytest.ts';
import { testConventions } from './test-paths.ts';
import { EnvironmentError, MachineError, MissingTool, NotCached, runTool } from './tools.ts';

/** How many Pythons a pair's tests are run on, with packages of their day. */
const MAX_PYTHONS = 2;

/** Runs Python tests with pytest: first with the machine's own packages, and then with those of the commit's day. */
export function pythonAdapter(context: AdapterContext): Adapter {
  const { settings } = context;
  const interpreters = new Interpreters(settings.interpreters, settings.env);
  const installer = new Installer(context);
  const noticeOnce = memoized(settings.onNotice, String);
  const requireUv = memoized(() => runTool('uv', ['--version'], settings.env), String);
  const python = memoized((minor: string) => pythonOfVersion(minor, interpreters, settings), String);

  /** Offers each of the machine's Pythons that has pytest, until one of them can run the tests. */
  async function* machineEnvironments(pair: Pair): AsyncIterable<PytestEnvironment> {
    for await (const interpreter of interpreters.all()) {
      if (!interpreter.hasPytest) continue;
      const setup = { interpreter, packagesDate: null, keepsWarningFilters: false };
      // Loading every installed plugin can take longer than the tests, so it is the second thing to try.
      let environment = new PytestEnvironment(context, pair, { ...setup, loadsPlugins: false });
      yield environment;
      if (environment.firstReport?.timedOut) return;
      if (!environment.hasPassed && !/ImportError|ModuleNotFoundError|SyntaxError/.test(environment.complaints)) {
        environment = new PytestEnvironment(context, pair, { ...setup, loadsPlugins: true });
        yield environment;
      }
      const tests = environment.firstReport?.tests ?? [];
      if (tests.length > 0 && tests.every(({ status }) => status === 'passed' || status === 'failed')) return;
    }
  }

  /** Yields the Pythons to build environments on, best first. If none of the commit's day can be had, the nearest is. */
  async function* pythonsOf(pair: Pair, manifests: Manifests): AsyncIterable<ChosenPython> {
    if (settings.interpreters.length > 0) {
      for await (const python of interpreters.all()) yield { python };
      return;
    }
    const wanted = pythonsFor(manifests, dayOf(pair));
    if (wanted.length === 0) throw new EnvironmentError('the project needs a Python older than 3.6');
    let lack: EnvironmentError | undefined;
    let hasOne = false;
    for (const minor of [...wanted, ...substitutePythons(manifests, wanted)]) {
      if (hasOne && !wanted.includes(minor)) return;
      const found = await python(minor).catch((error) => {
        if (error instanceof EnvironmentError) return error;
        throw error;
      });
      if (found instanceof MachineError) noticeOnce(`${found.message}.`);
      if (!(found instanceof EnvironmentError)) {
        hasOne = true;
        yield { python: found, lack: lack?.message };
      } else if (!hasOne) lack ??= found;
    }
    if (!hasOne) throw lack;
  }

  /**
   * Offers environments of the commit's day, on one Python after another, until the tests pass after the fix. If the
   * run installs nothing, the lack of one is an obstacle only where it `isWanted`.
   */
  async function* builtEnvironments(pair: Pair, isWanted: boolean): AsyncIterable<PytestEnvironment | Obstacle> {
    const read = async (path: string): Promise<string | undefined> =>
      (await pair.history.file(pair.after, path))?.toString();
    const manifests = await readManifests(pair.files, read);
    let isUncached = false;
    const used = new Set<string>();
    try {
      if (settings.install) await requireUv();
      for await (const chosen of pythonsOf(pair, manifests)) {
        try {
          for await (const environment of datedEnvironments(installer, pair, manifests, chosen)) {
            yield environment;
            if ('obstacle' in environment) continue;
            if (isFinal(environment)) return;
            used.add(chosen.python.executable);
          }
        } catch (error) {
          if (error instanceof NotCached) isUncached = true;
          else yield obstacleOf(error);
        }
        if (used.size === MAX_PYTHONS) return;
      }
    } catch (error) {
      if (error instanceof NotCached) isUncached = true;
      else yield obstacleOf(error);
    }
    if (isUncached && isWanted && used.size === 0) yield obstacleOf(new NotCached());
  }

  function obstacleOf(error: unknown): Obstacle {
    if (!(error instanceof EnvironmentError || error instanceof IndexError)) throw error;
    if (error instanceof MissingTool || error instanceof IndexError)
      noticeOnce(`An environment of a commit's day cannot be built: ${error.message.replace(/\.$/, '')}.`);
    return { obstacle: error.message };
  }

  return {
    ...testConventions,
    async *environments(pair) {
      for (const command of settings.interpreters)
        if (!(await interpreters.probe(command))) noticeOnce(`\`--python ${command}\` is not a Python that starts.`);
      let isTooNew = false;
      for await (const environment of machineEnvironments(pair)) {
        isTooNew = releaseDay(environment.minorVersion) > dayOf(pair);
        yield environment;
      }
      // A Python that came after the commit cannot show that a record is wrong, unless the user chose it.
      yield* builtEnvironments(pair, isTooNew && settings.interpreters.length === 0);
    },
    close: () => installer.close(),
  };
}

/** Whether the tests passed after the fix, or went wrong in a way that no other packages would change. */
function isFinal(environment: PytestEnvironment): boolean {
  const { tests = [], problem = '', timedOut = false } = environment.firstReport ?? {};
  const isOnlyNetwork = tests.every(({ status, why }) => status === 'passed' || why.startsWith(NEEDS_NETWORK));
  return environment.hasPassed || timedOut || (tests.length > 0 ? isOnlyNetwork : NETWORK_ERROR.test(problem));
}
