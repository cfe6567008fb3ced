import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { builtFolder } from '../../../dataset/storage/cache/built-folder.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { deleteFolder } from '../../sandbox/files.ts';
import { runMicromamba } from '../toolchain/conda-forge.ts';
import { MachineError, NotCached } from '../toolchain/errors.ts';
import { runTool } from '../toolchain/run-tool.ts';
import { withoutPaths } from '../toolchain/without-paths.ts';
import { type Interpreter, type Interpreters, minorVersion } from './interpreters.ts';
import { pythonCache, UV } from './tools.ts';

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
  const installers = {
    micromamba: () => runMicromamba(`python=${minor}`, prefix, env),
    uv: () => runTool(UV, ['python', 'install', '--quiet', '--no-bin', '--install-dir', folder, minor], { env }),
  };
  const reasons: string[] = [];
  for (const [tool, run] of Object.entries(installers)) {
    try {
      const { ok, error } = await run();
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
