// Runs Go, and what it has compiled, in the sandbox. `runner/go/start.sh` puts the caches in place.

import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { packageRoot } from '../../../../dataset/storage/package-root.ts';
import type { Workspace } from '../../../run/environment.ts';
import { readResult } from '../../../sandbox/files.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import type { GoModule } from '../modules/project.ts';
import { minorOf, type Toolchain } from '../toolchain.ts';

/** All that the sandbox shows of a Go environment. */
export interface GoSetup {
  toolchain: Toolchain;
  /** The folders of compiled packages. */
  compiled: string[];
  /** Absent for a command that needs only the standard library. */
  project?: { module: GoModule; moduleCache: string };
}

export interface GoCommand {
  args: string[];
  /** The sandbox's writable folder. The commands that run in it share a build cache. */
  folder: string;
  cwd?: string;
  env?: Record<string, string>;
  readable?: string[];
  seconds?: number;
}

/** Go's `mime` package reads these, so a test would pass or fail by what the machine has installed. */
const MIME_TABLES = ['/usr/share/mime', '/usr/local/share/mime', '/etc/mime.types'];
/** The time limit for compiling. `--timeout` is for tests, and must not depend on what is in the cache. */
const COMPILE_SECONDS = 1800;

export function buildCacheIn(folder: string): string {
  return join(folder, 'go-build');
}

export function describeAccess(
  sandbox: Sandbox,
  { toolchain, compiled, project }: GoSetup,
): Pick<Workspace, 'launcher' | 'readable' | 'hidden' | 'env'> {
  const script = join(packageRoot(), 'runner', 'go', 'start.sh');
  const { root, executable, version } = toolchain;
  const env: Record<string, string> = {
    PATH: `${dirname(executable)}:/usr/local/bin:/usr/bin:/bin`,
    ...{ GOROOT: root, GOTOOLCHAIN: 'local', GOPROXY: 'off', GOSUMDB: 'off', GO111MODULE: 'on' },
    GOFLAGS: `-vet=off -mod=${project?.module.isVendored ? 'vendor' : 'readonly'}`,
    ...(!project?.module.workFile && { GOWORK: 'off' }),
    DATASHEET_COMPILED: compiled.join('\n'),
  };
  if (project) {
    const { module, moduleCache } = project;
    // Only a sandbox that has paths of its own can give each module cache the same one.
    const hasOwnPaths = sandbox.pathInside(moduleCache, moduleCache) !== moduleCache;
    env[hasOwnPaths ? 'DATASHEET_MODULES' : 'GOMODCACHE'] = moduleCache;
    const language = module.goVersions[0] ?? `1.${minorOf(version)}`;
    if (!module.hasManifest) env.DATASHEET_GO_MOD = `module ${module.path}\n\ngo ${language}\n`;
  }
  const readable = [script, root, executable, ...compiled, ...(project ? [project.moduleCache] : [])];
  return { launcher: ['/bin/sh', script], readable, hidden: MIME_TABLES, env };
}

/** Runs a command, and returns its standard output apart from `output`, which has only its errors. */
export async function runCommand(
  sandbox: Sandbox,
  setup: GoSetup,
  { args, folder, cwd, env, readable = [], seconds = COMPILE_SECONDS }: GoCommand,
): Promise<Exit & { stdout: string }> {
  const access = describeAccess(sandbox, setup);
  // The name is random, because an earlier command in this folder could have put a link at a known one.
  const stdout = join(folder, randomUUID());
  const [GOCACHE = '', DATASHEET_STDOUT = ''] = [buildCacheIn(folder), stdout].map((path) =>
    sandbox.pathInside(folder, path),
  );
  const exit = await sandbox.run({
    ...{ args: [...access.launcher, ...args], folder, cwd, limits: { seconds } },
    readable: [...access.readable, ...readable],
    hidden: access.hidden,
    env: { ...access.env, GOCACHE, DATASHEET_STDOUT, ...env },
  });
  return { ...exit, stdout: readResult(stdout) };
}
