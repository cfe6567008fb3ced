import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { Obstacle, Prepared, Reference, TestRunner, TryOut } from '../../run/environment.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { dayOf } from '../toolchain/days.ts';
import { EnvironmentError, MachineError } from '../toolchain/errors.ts';
import { NEEDS_NETWORK } from '../toolchain/machine-causes.ts';
import { BuildCache } from './build/build-cache.ts';
import { GoEnvironment } from './environment.ts';
import { moduleOf, readModules } from './modules/project.ts';
import { installedGo, isAccepted, minorOf, minorOfDay, probe, type Toolchain } from './toolchain.ts';

/** Runs Go tests with the modules of the project's go.sum: first on the machine's Go, and then on one of the commit's day. */
export function goRunner(context: RunnerContext): TestRunner {
  const { settings } = context;
  const { go: named = [] } = settings.interpreters;
  const noticeOnce = memoized(settings.onNotice, String);
  const found = memoized((command: string) => probe(command, settings.env), String);
  const installed = memoized((minor: number) => installedGo(minor, settings), String);
  const cacheOf = memoized(
    (toolchain: Toolchain) => new BuildCache(context, toolchain),
    ({ root }) => root,
  );

  /** Installs the Go of a day or, if conda-forge lacks that one, a neighbour. Throws why the first could not be had. */
  async function ofDay(minor: number, goVersions: string[]): Promise<Toolchain> {
    let lack: EnvironmentError | undefined;
    for (const each of [minor, minor - 1, minor + 1]) {
      if (!isAccepted({ version: `1.${each}.999` }, goVersions)) continue;
      try {
        const toolchain = await installed(each);
        if (isAccepted(toolchain, goVersions)) return toolchain;
      } catch (error) {
        if (!(error instanceof EnvironmentError)) throw error;
        lack ??= error;
      }
    }
    throw lack ?? new MachineError(`the module needs Go ${goVersions[0]}. Install it from https://go.dev/dl/`);
  }

  async function* environments(reference: Reference, tryOut: TryOut): AsyncIterable<Prepared | Obstacle> {
    const modules = await readModules(reference);
    const changed = reference.changed.filter((path) => path.endsWith('.go'));
    const goVersions = (changed.length > 0 ? changed : ['.']).flatMap((path) => moduleOf(path, modules).goVersions);
    const tryOn = (toolchain: Toolchain, packagesDate: string | null): Promise<Prepared> =>
      tryOut(new GoEnvironment({ context, reference, modules, toolchain, cache: cacheOf(toolchain) }, packagesDate));
    const day = dayOf(reference);
    const minor = minorOfDay(day, goVersions);

    for (const command of named.length > 0 ? named : ['go']) {
      const toolchain = await found(command);
      if (!toolchain && named.length > 0) noticeOnce(`\`--go ${command}\` is not a Go that starts.`);
      if (!toolchain || !isAccepted(toolchain, goVersions)) continue;
      const prepared = await tryOn(toolchain, null);
      yield prepared;
      // A Go that came after the commit cannot show that a record is wrong, unless the user chose it.
      const isTooNew = reference.commit !== undefined && minorOf(toolchain.version) > minor;
      if (named.length === 0 && (!isTooNew || isBeyondAnyGo(prepared))) return;
    }
    if (named.length > 0) return;
    const toolchain = await ofDay(minor, goVersions).catch((error) => {
      if (error instanceof MachineError) noticeOnce(`${error.message}.`);
      if (error instanceof EnvironmentError) return error;
      throw error;
    });
    yield toolchain instanceof Error ? { obstacle: toolchain.message } : await tryOn(toolchain, day);
  }

  return { environments, close: async () => {} };
}

/** Whether the tests went wrong on the fix in a way that no other Go would change. */
function isBeyondAnyGo({ control: { tests, isTemporary } }: Prepared): boolean {
  const others = tests.filter(({ status }) => status !== 'passed');
  return isTemporary || (others.length > 0 && others.every(({ why }) => why.startsWith(NEEDS_NETWORK)));
}
