import { mkdtempSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { DatasheetError } from '../model/failure.ts';
import { type Isolation, isolationRemedy, NO_ISOLATION, PLATFORM_ISOLATION } from './isolation.ts';
import { type Exit, type Limits, runLimited } from './limited-process.ts';

export interface SandboxCommand {
  args: string[];
  /** The only folder that the command can change. It also gets a home folder and a temporary folder in there. */
  folder: string;
  cwd?: string;
  readable?: string[];
  /** Folders of programs, to search before the system's. */
  path?: string[];
  env?: Record<string, string>;
  limits: Pick<Limits, 'seconds'> & Partial<Limits>;
}

const DEFAULT_LIMITS = { memory: 4 * 2 ** 30, output: 64 * 2 ** 20, fileSize: 2 ** 30 };
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** Runs other people's code: without the network, the user's files or the user's variables, and within limits. */
export class Sandbox {
  readonly #isolation: Isolation;
  /** The user's PATH, which is used only to find the isolating program. */
  readonly #userPath: string;
  /** Commands queue for a core, so that their time limits mean the same however many are asked for at once. */
  readonly #onFreeCore = pLimit(availableParallelism());

  private constructor(isolation: Isolation, userPath: string) {
    this.#isolation = isolation;
    this.#userPath = userPath;
  }

  /** Returns this platform's sandbox, after checking in `folder` that it starts. Throws if it does not. */
  static async open(folder: string, userPath = SYSTEM_PATH.join(':')): Promise<Sandbox> {
    const sandbox = new Sandbox(PLATFORM_ISOLATION, userPath);
    const { exitCode, output } = await sandbox.run({ args: ['true'], folder, limits: { seconds: 60 } });
    if (exitCode === 0) return sandbox;
    throw new DatasheetError('system', `This runs other people's code, and ${isolationRemedy(exitCode, output)}`);
  }

  /** For `--no-sandbox`: commands keep their limits and their clean environment, but have the user's rights. */
  static withoutIsolation(): Sandbox {
    return new Sandbox(NO_ISOLATION, '');
  }

  run({ args, folder, cwd = folder, readable = [], path = [], env, limits }: SandboxCommand): Promise<Exit> {
    const [HOME, temporary] = [mkdtempSync(join(folder, 'home-')), mkdtempSync(join(folder, 'tmp-'))];
    const TMPDIR = this.#isolation.temporaryPath ?? temporary;
    const variables = { PATH: [...path, ...SYSTEM_PATH].join(':'), HOME, TMPDIR, LANG: 'C.UTF-8', TZ: 'UTC', ...env };
    const command = [
      ...this.#isolation.args({ writable: folder, temporary, readable, cwd }),
      ...['/usr/bin/env', '-i', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)],
      // `env` would take a program whose path has `=` for a variable.
      ...['/bin/sh', '-c', 'cd "$1" && shift && exec "$@"', 'sh', cwd, ...args],
    ];
    // bubblewrap ends every process itself.
    const launch = { PATH: this.#userPath, mark: this.#isolation === NO_ISOLATION ? `TMPDIR=${TMPDIR}` : '' };
    return this.#onFreeCore(() => runLimited(command, launch, { ...DEFAULT_LIMITS, ...limits }));
  }
}
