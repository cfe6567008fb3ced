import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { builtFolder } from '../../cache/built-folder.ts';
import type { RunnerSettings } from '../settings.ts';
import { type Interpreter, type Interpreters, minorVersion } from './interpreters.ts';
import { EnvironmentError, MissingTool, NotCached, pythonCache, runTool } from './tools.ts';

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
  throw new EnvironmentError(`the cached Python ${minor} does not start. Delete it from the cache`);
}

/** Installs a Python in a subfolder of `folder`. micromamba comes first, because it has more old versions than uv. */
async function install(minor: string, folder: string, { env, onNotice }: RunnerSettings): Promise<void> {
  onNotice(`Installing Python ${minor}.`);
  const places = ['--root-prefix', pythonCache('micromamba'), '--prefix', join(folder, 'python')];
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const viaMamba = await runTool(
    'micromamba',
    ['create', '--yes', '--quiet', ...places, ...channel, `python=${minor}`],
    env,
  ).catch((error) => {
    if (error instanceof MissingTool) return error;
    throw error;
  });
  if (!(viaMamba instanceof MissingTool)) {
    if (viaMamba.ok) return;
    throw new EnvironmentError(`micromamba cannot install Python ${minor} (${viaMamba.error})`);
  }
  const viaUv = await runTool('uv', ['python', 'install', '--quiet', '--no-bin', '--install-dir', folder, minor], env);
  if (!viaUv.ok) throw new MissingTool(`uv cannot install Python ${minor} (${viaUv.error}), and ${viaMamba.message}`);
}
