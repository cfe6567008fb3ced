import { join } from 'node:path';
import { languageCache } from '../../../dataset/storage/cache/folders.ts';
import { packageRoot } from '../../../dataset/storage/package-root.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { runTool, type Tool, type ToolResult } from '../toolchain/run-tool.ts';

export const UV: Tool = {
  name: 'uv',
  howToGet: 'Install it with `pipx install uv`, or see https://docs.astral.sh/uv/',
};

/** Returns a path in the cache of everything that is installed for Python. */
export function pythonCache(...parts: string[]): string {
  return join(languageCache('python'), ...parts);
}

/** Returns the path of one of this package's Python scripts. */
export function pythonScript(name: string): string {
  return join(packageRoot(), 'runner', 'python', name);
}

/** Runs uv without any of the user's settings, since it is given every package that it needs from this machine. */
export function runLocalUv(args: string[], { PATH }: RunnerSettings['env'], input?: string): Promise<ToolResult> {
  const env = { PATH, UV_CACHE_DIR: pythonCache('uv'), UV_NO_WRAP: '1', UV_HTTP_TIMEOUT: '3600', NO_PROXY: '*' };
  return runTool(UV, ['--no-config', '--no-python-downloads', '--quiet', ...args], { env, input });
}
