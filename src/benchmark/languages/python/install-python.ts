import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { builtFolder } from '../../../dataset/storage/cache/built-folder.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { deleteFolder } from '../../sandbox/files.ts';
import { type Interpreter, type Interpreters, minorVersion } from './interpreters.ts';
import { withoutPaths } from './script.ts';
import { MachineError, NotCached, pythonCache, runTool } from './tools.ts';

/** Returns a Python of a minor version such as `3.8`: one that was installed earlier, the machine's, or a new one. */
export async function pythonOfVersion(
  minor: string,
  interpreters: Interpreters,
  settings: RunnerSettings,
): Promise<Interpreter> {
  const cached = pythonCache('interpreters', minor);
  if (!existsSync(cached)) {
    for await (const found of interpreters.all()) if (minorVersion(found) === minor) return found;
    if (!settings.install) throw new NotCached();
  }
  const folder = await builtFolder(cached, (target) => install(minor, target, settings));
  for (const name of readdirSync(folder)) {
    const found = await interpreters.probe(join(folder, name, 'bin', `python${minor}`));
    if (found) return found;
  }
  throw new MachineError(`the cached Python ${minor} does not start. Delete it from the cache`);
}

/** Installs a Python in a subfolder of `folder`. micromamba comes first, because it has more old versions than uv. */
async function install(minor: string, folder: string, { env, onNotice }: RunnerSettings): Promise<void> {
  onNotice(`Installing Python ${minor}.`);
  const prefix = join(folder, 'python');
  // With --quiet, micromamba does not say why it failed.
  const create = ['create', '--yes', '--root-prefix', pythonCache('micromamba'), '--prefix', prefix];
  const commands = [
    ['micromamba', [...create, '--override-channels', '--channel', 'conda-forge', `python=${minor}`]],
    ['uv', ['python', 'install', '--quiet', '--no-bin', '--install-dir', folder, minor]],
  ] as const;
  const reasons: string[] = [];
  for (const [tool, args] of commands) {
    try {
      const { ok, error } = await runTool(tool, [...args], env);
      if (ok) return;
      reasons.unshift(`${tool}: ${withoutPaths(error, folder)}`);
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
      reasons.unshift(error.message);
    }
    await deleteFolder(prefix);
  }
  throw new MachineError(`Python ${minor} cannot be installed (${reasons.join('; ')})`);
}
