import { memoized } from '../../cache/memoized.ts';
import type { Adapter, Obstacle, Pair } from '../adapter.ts';
import type { AdapterContext } from '../settings.ts';
import { datedEnvironments, dayOf } from './dated-environments.ts';
import { IndexError } from './index/package-index.ts';
import { pythonOfVersion } from './install-python.ts';
import { Installer } from './installer.ts';
import { type Interpreter, Interpreters } from './interpreters.ts';
import { pythonsFor } from './manifests/python-versions.ts';
import { readManifests } from './manifests/read.ts';
import { PytestEnvironment } from './pytest.ts';
import { NEEDS_NETWORK, NETWORK_ERROR } from './pytest-report.ts';
import { fileOfTest, isTestFile, testPaths } from './test-paths.ts';
import { EnvironmentError, MissingTool, NotCached, runTool } from './tools.ts';

/** How many Pythons a pair's tests are run on, with packages of their day. */
const MAX_PYTHONS = 2;

/** Runs Python tests with pytest: first with the machine's own packages, and then with those of the commit's day. */
export function pythonAdapter(context: AdapterContext): Adapter {
  const { settings } = context;
  const interpreters = new Interpreters(settings.interpreters);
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

  /** Offers environments of the commit's day, on one Python after another, until the tests pass after the fix. */
  async function* builtEnvironments(pair: Pair): AsyncIterable<PytestEnvironment | Obstacle> {
    const read = async (path: string): Promise<string | undefined> =>
      (await pair.history.file(pair.after, path))?.toString();
    const manifests = await readManifests(pair.files, read);
    const choices: (Interpreter | string)[] =
      settings.interpreters.length > 0 ? [] : pythonsFor(manifests, dayOf(pair));
    if (settings.interpreters.length > 0) for await (const named of interpreters.all()) choices.push(named);
    else if (choices.length === 0) yield { obstacle: 'the project needs a Python older than 3.6', isTemporary: false };

    const used = new Set<string>();
    for (const choice of choices) {
      if (used.size === MAX_PYTHONS) return;
      try {
        if (settings.install) await requireUv();
        const interpreter = typeof choice === 'string' ? await python(choice) : choice;
        for await (const environment of datedEnvironments(installer, pair, manifests, interpreter)) {
          yield environment;
          if ('obstacle' in environment) continue;
          if (isFinal(environment)) return;
          used.add(interpreter.executable);
        }
      } catch (error) {
        if (!(error instanceof EnvironmentError || error instanceof IndexError)) throw error;
        const isMachineFault = error instanceof MissingTool || error instanceof IndexError;
        if (isMachineFault)
          noticeOnce(`An environment of a commit's day cannot be built: ${error.message.replace(/\.$/, '')}.`);
        if (!(error instanceof NotCached)) yield { obstacle: error.message, isTemporary: isMachineFault };
      }
    }
  }

  return {
    testPaths,
    isTestFile,
    fileOfTest,
    async *environments(pair) {
      yield* machineEnvironments(pair);
      yield* builtEnvironments(pair);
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
