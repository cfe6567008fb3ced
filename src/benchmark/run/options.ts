import { resolve } from 'node:path';
import type { Language } from './language.ts';
import type { RunnerSettings } from './settings.ts';

/** The options of a command that runs tests. Each language's flag adds one. */
export interface RunnerOptions {
  /** Seconds for one run of tests. */
  timeout: number;
  sandbox: boolean;
  install: boolean;
  offline?: boolean;
  env: RunnerSettings['env'];
}

export function runnerSettings(
  options: RunnerOptions,
  languages: Language[],
  root: string,
): Omit<RunnerSettings, 'onNotice'> {
  const { timeout, sandbox, install, offline, env } = options;
  const named = (flag: string): string[] =>
    (Reflect.get(options, flag) ?? []).map((each: string) => (each.includes('/') ? resolve(root, each) : each));
  const interpreters = Object.fromEntries(languages.map(({ flag }) => [flag.name, named(flag.name)]));
  return { timeout, sandbox, install: install && !offline, interpreters, root, env };
}
