import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { builtFolder } from '../../../dataset/storage/cache/built-folder.ts';
import { languageCache } from '../../../dataset/storage/cache/folders.ts';
import { shellWord } from '../../../dataset/text/phrases.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { MachineError, NotCached } from './errors.ts';
import { runTool, type Tool, type ToolResult } from './run-tool.ts';
import { withoutPaths } from './without-paths.ts';

const MICROMAMBA: Tool = { name: 'micromamba', howToGet: 'See https://mamba.readthedocs.io/' };

export interface CondaToolchain {
  /** Its name in messages, such as `Toy 1.2`. */
  title: string;
  /** What to ask conda-forge for, such as `toy=1.2`. */
  spec: string;
  /** Where it is kept, in the cache of its language. */
  path: string;
  /** The flag with which a user names one of their own. Without it, they are told to put theirs in PATH. */
  flag?: string;
}

/** Installs a package of conda-forge in the new folder `prefix`. */
export function runMicromamba(spec: string, prefix: string, env: RunnerSettings['env']): Promise<ToolResult> {
  // With --quiet, micromamba does not say why it failed.
  const create = ['create', '--yes', '--root-prefix', languageCache('micromamba'), '--prefix', prefix];
  return runTool(MICROMAMBA, [...create, '--override-channels', '--channel', 'conda-forge', spec], { env });
}

/**
 * Returns the folder of a compiler or an interpreter from conda-forge, whose programs are in `bin`. It is installed
 * once. If it cannot be, the error has the command with which the user could install it.
 */
export async function condaToolchain(
  { title, spec, path, flag }: CondaToolchain,
  { install, env, onNotice }: RunnerSettings,
): Promise<string> {
  if (!install && !existsSync(path)) throw new NotCached();
  const folder = await builtFolder(path, async (folder) => {
    onNotice(`Installing ${title}.`);
    const { ok, error } = await runMicromamba(spec, join(folder, 'prefix'), env).catch((error) => {
      if (error instanceof MachineError) return { ok: false, error: error.message };
      throw error;
    });
    if (ok) return;
    const remedy = `Run ${installCommand(spec)}, and ${flag ? `name it with --${flag}` : 'put it in PATH'}`;
    throw new MachineError(`${title} cannot be installed (${withoutPaths(error, folder)}). ${remedy}`);
  });
  return join(folder, 'prefix');
}

/** The command with which a user can install a package of conda-forge, in backticks. */
export function installCommand(spec: string): string {
  return `\`micromamba create -n ${spec.replace(/[^\w.]+/g, '-')} -c conda-forge ${shellWord(spec)}\``;
}
