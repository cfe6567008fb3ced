import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { Obstacle, Prepared, Reference, TestRunner, TryOut } from '../../run/environment.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { dayOf } from '../toolchain/days.ts';
import { EnvironmentError, MachineError, MissingTool, NotCached } from '../toolchain/errors.ts';
import { runTool } from '../toolchain/run-tool.ts';
import { failureReasons, hasRunAll, isFinal, mayNeedPlugin } from './control.ts';
import { type ChosenPython, datedEnvironments } from './dated-environments.ts';
import { IndexError } from './index/package-index.ts';
import { pythonOfVersion } from './install-python.ts';
import { Installer } from './installer.ts';
import { type Interpreter, Interpreters, minorVersion } from './interpreters.ts';
import { pythonsFor, recentPython, releaseDay, substitutePythons } from './manifests/python-versions.ts';
import { type Manifests, readManifests } from './manifests/read.ts';
import { PytestEnvironment } from './pytest.ts';
import { UV } from './tools.ts';

/** How many Pythons a fix's tests are run on, with packages of their day. */
const MAX_PYTHONS = 2;

/** Runs Python tests with pytest: first with the machine's own packages, and then with those of the commit's day. */
export function pythonRunner(context: RunnerContext): TestRunner {
  const { settings } = context;
  const { python: named = [] } = settings.interpreters;
  const interpreters = new Interpreters(named, settings.env);
  const installer = new Installer(context);
  const noticeOnce = memoized(settings.onNotice, String);
  const requireUv = memoized(() => runTool(UV, ['--version'], settings), String);
  const python = memoized((minor: string) => pythonOfVersion(minor, interpreters, settings), String);

  /** Offers one of the machine's Pythons with its own packages. Returns whether the others need not be tried. */
  async function* machineEnvironments(
    reference: Reference,
    interpreter: Interpreter,
    tryOut: TryOut,
  ): AsyncGenerator<Prepared, boolean> {
    const setup = { interpreter, packagesDate: null, keepsWarningFilters: false };
    // Loading every installed plugin can take longer than the tests, so it is the second thing to try.
    const plain = await tryOut(new PytestEnvironment(context, reference, { ...setup, loadsPlugins: false }));
    yield plain;
    if (plain.control.timedOut) return true;
    if (!mayNeedPlugin(plain.control)) return hasRunAll(plain.control);
    const withPlugins = await tryOut(new PytestEnvironment(context, reference, { ...setup, loadsPlugins: true }));
    yield withPlugins;
    return hasRunAll(withPlugins.control);
  }

  /**
   * Yields the Pythons to build environments on, best first. If none of the commit's day can be had, the nearest is.
   * If the first `cannotParse` the code, one that had only just come out is next.
   */
  async function* pythonsOf(
    reference: Reference,
    manifests: Manifests,
    cannotParse: () => boolean,
  ): AsyncIterable<ChosenPython> {
    if (named.length > 0) {
      for await (const python of interpreters.all()) yield { python };
      return;
    }
    const wanted = pythonsFor(manifests, dayOf(reference));
    if (wanted.length === 0) throw new EnvironmentError('the project needs a Python older than 3.6');
    let lack: EnvironmentError | undefined;
    let hasOne = false;
    const recent = recentPython(manifests, dayOf(reference));
    const queue = [...wanted, ...substitutePythons(manifests, wanted)];
    for (let minor = queue.shift(); minor; minor = queue.shift()) {
      if (hasOne && !wanted.includes(minor)) return;
      const found = await python(minor).catch((error) => {
        if (error instanceof EnvironmentError) return error;
        throw error;
      });
      if (found instanceof MachineError) noticeOnce(`${found.message}.`);
      if (!(found instanceof EnvironmentError)) {
        hasOne = true;
        yield { python: found, lack: lack?.message };
        if (cannotParse() && recent && !wanted.includes(recent)) {
          wanted.push(recent);
          queue.unshift(recent);
        }
      } else if (!hasOne) lack ??= found;
    }
    if (!hasOne) throw lack;
  }

  /**
   * Offers environments of the commit's day, on one Python after another, until the tests pass after the fix. If the
   * run installs nothing, the lack of one is an obstacle only where it `isWanted`.
   */
  async function* builtEnvironments(
    reference: Reference,
    tryOut: TryOut,
    isWanted: boolean,
  ): AsyncIterable<Prepared | Obstacle> {
    const read = async (path: string): Promise<string | undefined> =>
      (await reference.history.file(reference.tree, path))?.toString();
    const manifests = await readManifests(reference.files, read);
    let isUncached = false;
    let cannotParse = false;
    const used = new Set<string>();
    try {
      if (settings.install) await requireUv();
      for await (const chosen of pythonsOf(reference, manifests, () => cannotParse)) {
        try {
          for await (const environment of datedEnvironments(installer, reference, manifests, chosen, tryOut)) {
            yield environment;
            if ('obstacle' in environment) continue;
            if (isFinal(environment.control)) return;
            cannotParse = failureReasons(environment.control).includes('SyntaxError');
            used.add(chosen.python.executable);
          }
        } catch (error) {
          if (error instanceof NotCached) isUncached = true;
          else yield obstacleOf(error);
        }
        if (used.size >= MAX_PYTHONS && !cannotParse) return;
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
    async *environments(reference, tryOut) {
      for (const command of named)
        if (!(await interpreters.probe(command))) noticeOnce(`\`--python ${command}\` is not a Python that starts.`);
      let isTooNew = false;
      let hasPytest = false;
      for await (const interpreter of interpreters.all()) {
        if (!interpreter.hasPytest) continue;
        hasPytest = true;
        isTooNew = reference.commit !== undefined && releaseDay(minorVersion(interpreter)) > dayOf(reference);
        if (yield* machineEnvironments(reference, interpreter, tryOut)) break;
      }
      // A module on its own has no day and no requirements, so all that a built environment would add is pytest.
      if (!reference.commit && hasPytest) return;
      // A Python that came after the commit cannot show that a record is wrong, unless the user chose it.
      yield* builtEnvironments(reference, tryOut, isTooNew && named.length === 0);
    },
    close: () => installer.close(),
  };
}
