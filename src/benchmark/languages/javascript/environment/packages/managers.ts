// The package managers, and which of them reads a project's lock file. Each is fetched from the user's registry in a
// fixed version, so that neither the machine nor the project's `packageManager` decides what runs.

import type { Project } from '../project.ts';
import { GATEWAY, GATEWAY_HOST } from '../registry/addresses.ts';

export interface Manager {
  kind: 'npm' | 'pnpm' | 'yarn' | 'berry';
  command: string;
  package: string;
  version: string;
  /** The script of its command, in its package. */
  entry: string;
  /** The arguments and variables with which it installs, keeps the locked versions, and runs no package's code. */
  args: string[];
  env: Record<string, string>;
}

export const NPM: Manager = {
  kind: 'npm',
  command: 'npm',
  package: 'npm',
  version: '11.19.1',
  entry: 'bin/npm-cli.js',
  // `--force` accepts a conflict among peer dependencies, as the project's own npm may have.
  args: ['install', '--ignore-scripts', '--force', '--no-save', '--no-audit', '--no-fund', '--loglevel=error'],
  env: { npm_config_update_notifier: 'false', npm_config_fetch_retries: '0' },
};

const pnpm = (version: string): Manager => ({
  kind: 'pnpm',
  command: 'pnpm',
  package: 'pnpm',
  version,
  entry: 'bin/pnpm.cjs',
  args: ['install', '--ignore-scripts', '--ignore-pnpmfile', '--no-frozen-lockfile', '--loglevel=error'],
  // Without a link, a command is a script that names the folder in which it was installed.
  env: { ...NPM.env, npm_config_prefer_symlinked_executables: 'true', npm_config_strict_peer_dependencies: 'false' },
});

export const YARN: Manager = {
  kind: 'yarn',
  command: 'yarn',
  package: 'yarn',
  version: '1.22.22',
  entry: 'bin/yarn.js',
  args: ['install', '--ignore-scripts', '--ignore-engines', '--pure-lockfile', '--non-interactive', '--silent'],
  env: { YARN_REGISTRY: GATEWAY, YARN_DISABLE_SELF_UPDATE_CHECK: 'true' },
};

const BERRY: Manager = {
  kind: 'berry',
  command: 'yarn',
  package: '@yarnpkg/cli-dist',
  version: '4.19.0',
  entry: 'bin/yarn.js',
  args: ['install', '--mode=skip-build', '--no-immutable'],
  env: {
    YARN_NPM_REGISTRY_SERVER: GATEWAY,
    YARN_UNSAFE_HTTP_WHITELIST: GATEWAY_HOST,
    YARN_NODE_LINKER: 'node-modules',
    YARN_ENABLE_SCRIPTS: 'false',
    YARN_ENABLE_TELEMETRY: 'false',
    YARN_NPM_MINIMAL_AGE_GATE: '0',
    YARN_HTTP_RETRY: '0',
  },
};

const LOCKS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'npm-shrinkwrap.json': 'npm',
  'package-lock.json': 'npm',
};

export interface Lock {
  name: string;
  text: string;
}

/** Chooses a project's lock file, and a manager that reads it. Of several locks, that of `packageManager` counts. */
export function chooseManager({ root, files }: Project): { manager: Manager; lock?: Lock } {
  const locks = Object.entries(LOCKS).filter(([name]) => files.get(name));
  const [name, command] = locks.find(([, command]) => root.packageManager?.startsWith(`${command}@`)) ?? locks[0] ?? [];
  const lock = name === undefined ? undefined : { name, text: files.get(name) ?? '' };
  if (command === 'npm') return { manager: NPM, lock };
  if (command === 'yarn') return { manager: /^__metadata:/m.test(lock?.text ?? '') ? BERRY : YARN, lock };
  if (command === 'pnpm' || files.has('pnpm-workspace.yaml')) {
    const format = Number(/^lockfileVersion: ['"]?(\d+)/m.exec(lock?.text ?? '')?.[1] ?? Infinity);
    return { manager: pnpm(format <= 5 ? '7.33.7' : format === 6 ? '8.15.9' : '10.34.11'), lock };
  }
  return { manager: files.has('.yarnrc.yml') ? BERRY : NPM };
}
