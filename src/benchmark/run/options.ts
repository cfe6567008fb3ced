import { resolve } from 'node:path';
import type { RunnerSettings } from './settings.ts';

/** The options of a command that runs tests. */
export interface RunnerOptions {
  python?: string[];
  /** Seconds for one run of tests. */
  timeout: number;
  sandbox: boolean;
  install: boolean;
  offline?: boolean;
  env: RunnerSettings['env'];
}

export function runnerSettings(
  { python = [], timeout, sandbox, install, offline, env }: RunnerOptions,
  root: string,
  onNotice: RunnerSettings['onNotice'],
): RunnerSettings {
  const interpreters = python.map((command) => (command.includes('/') ? resolve(root, command) : command));
  return { timeout, sandbox, install: install && !offline, interpreters, root, env, onNotice };
}
