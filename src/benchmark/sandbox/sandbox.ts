import { availableParallelism, homedir } from 'node:os';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { bubblewrap, SYSTEM_PATHS } from './bubblewrap.ts';
import { withFolder } from './files.ts';
import { type Isolation, isolationRemedy, NO_ISOLATION, SANDBOX_EXEC } from './isolation.ts';
import { type Exit, type Limits, runLimited } from './limited-process.ts';
import { followLinks } from './links.ts';

export interface SandboxCommand {
  /** An argument that is a path in `folder` is changed to the path that the command sees. */
  args: string[];
  /** The only folder in which the command's changes last. Nothing else may use it while the command runs. */
  folder: string;
  /**
   * Set if `folder` is the real path of one of the user's own. It then stays where it is, and others may use it too. The
   * command's home and temporary files go in this folder.
   */
  scratch?: string;
  /** Whether the command gets this process's standard input and output. */
  inheritsStreams?: boolean;
  cwd?: string;
  /** Files and folders. */
  readable?: string[];
  /** Files and folders that the command cannot read, even if they lie in a readable one. */
  hidden?: string[];
  /** Folders of programs, to search before the system's. */
  path?: string[];
  env?: Record<string, string>;
  limits: Pick<Limits, 'seconds'> & Partial<Limits>;
}

const DEFAULT_LIMITS = { memory: 4 * 2 ** 30, output: 64 * 2 ** 20, fileSize: 2 ** 30, freeDisk: 16 * 2 ** 20 };
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];
const VARIABLES = { USER: 'user', LOGNAME: 'user', LANG: 'C.UTF-8', TZ: 'UTC' };

/** Whether a command could read a folder, if it were not hidden. */
export function needsHiding(folder: string, readable: string[]): boolean {
  const real = (path: string): string => followLinks(path)?.target ?? path;
  return (
    process.platform === 'darwin' || [...SYSTEM_PATHS, ...readable].some((path) => isWithin(real(folder), real(path)))
  );
}

/** Runs other people's code: without the network, the user's files or the user's variables, and within limits. */
export class Sandbox {
  readonly #isolation: Isolation;
  /** The user's PATH, which is used only to find the isolating program. */
  readonly #userPath: string;
  readonly #hidden: string[];
  /** Commands queue for a core, so that their time limits mean the same however many are asked for at once. */
  readonly #onFreeCore = pLimit(availableParallelism());

  private constructor(isolation: Isolation, userPath: string, hidden?: string) {
    this.#isolation = isolation;
    this.#userPath = userPath;
    this.#hidden = hidden ? [homedir(), hidden] : [homedir()];
  }

  /**
   * Returns this platform's sandbox, after checking in `scratch` that it starts. Throws if it does not. The home folder
   * and the `hidden` folder cannot be read, even if they lie among the system's files.
   */
  static async open(scratch: string, userPath = SYSTEM_PATH.join(':'), hidden?: string): Promise<Sandbox> {
    const isolations =
      process.platform === 'darwin' ? [SANDBOX_EXEC] : [true, false].map((asUser) => bubblewrap({ asUser }));
    let remedy = '';
    for (const isolation of isolations) {
      const sandbox = new Sandbox(isolation, userPath, hidden);
      const trial = (folder: string): Promise<Exit> => sandbox.run({ args: ['true'], folder, limits: { seconds: 60 } });
      const { exitCode, output } = await withFolder(scratch, trial);
      if (exitCode === 0) return sandbox;
      remedy = isolationRemedy(exitCode, output);
    }
    throw new DatasheetError('system', `This runs other people's code, and ${remedy}`);
  }

  /** For `--no-sandbox`: commands keep their limits and their clean environment, but have the user's rights. */
  static withoutIsolation(): Sandbox {
    return new Sandbox(NO_ISOLATION, SYSTEM_PATH.join(':'));
  }

  /** Returns the path at which a command that runs in `folder` sees a file. */
  pathInside(folder: string, path: string): string {
    return isWithin(path, folder) ? this.#isolation.pathInside(folder) + path.slice(folder.length) : path;
  }

  run({
    args,
    folder,
    scratch,
    inheritsStreams,
    cwd = folder,
    readable = [],
    hidden = [],
    path = [],
    env,
    limits,
  }: SandboxCommand): Promise<Exit> {
    const access = { writable: folder, scratch, readable, hidden: [...this.#hidden, ...hidden] };
    return this.#onFreeCore(() =>
      this.#isolation.enclose(access, ({ args: enclosing, HOME, TMPDIR }) => {
        const variables = { ...VARIABLES, PATH: [...path, ...SYSTEM_PATH].join(':'), HOME, TMPDIR, ...env };
        const command = [
          ...enclosing,
          ...['/usr/bin/env', '-i', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)],
          // `env` would take a program whose path has `=` for a variable.
          ...['/bin/sh', '-c', 'cd "$1" && shift && exec "$@"', 'sh'],
          ...[cwd, ...args].map((arg) => (scratch ? arg : this.pathInside(folder, arg))),
        ];
        // bubblewrap ends every process itself.
        const mark = this.#isolation === NO_ISOLATION ? `TMPDIR=${TMPDIR}` : '';
        const launch = { PATH: this.#userPath, mark, disk: dirname(folder), inheritsStreams };
        return runLimited(command, launch, { ...DEFAULT_LIMITS, ...limits });
      }),
    );
  }
}
