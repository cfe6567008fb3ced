import { closeSync, mkdirSync, openSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import pLimit from 'p-limit';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { bubblewrap, SYSTEM_PATHS } from './bubblewrap.ts';
import { withFolder } from './files.ts';
import { ForkServer } from './fork-server.ts';
import { ForkServers } from './fork-servers.ts';
import { type Isolation, isolationRemedy, NO_ISOLATION, SANDBOX_EXEC } from './isolation.ts';
import { type Exit, type Launch, type Limits, runLimited, startLimited } from './limited-process.ts';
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
  /**
   * The arguments that start the same program as a fork server, which then runs `args` where it can. `folder` must lie
   * in a temporary folder of its own, since the run's other files are left beside it.
   */
  forkServer?: string[];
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
  readonly #forkServers = new ForkServers();
  /** Where fork servers have their folders. Undefined if there can be none. */
  readonly #serversFolder: string | undefined;

  private constructor(isolation: Isolation, userPath: string, hidden?: string, scratch?: string) {
    this.#serversFolder = isolation.canNest ? scratch : undefined;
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
      const sandbox = new Sandbox(isolation, userPath, hidden, scratch);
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

  run(command: SandboxCommand): Promise<Exit> {
    const limits = { ...DEFAULT_LIMITS, ...command.limits };
    return this.#onFreeCore(
      async () =>
        (await this.#runAsFork(command, limits)) ??
        this.#enclose(command, (args, launch) => runLimited(args, launch, limits)),
    );
  }

  /** Ends the fork servers. */
  close(): Promise<void> {
    return this.#forkServers.close();
  }

  /** Returns undefined if the command has no fork server that works here. */
  async #runAsFork(command: SandboxCommand, limits: Limits): Promise<Exit | undefined> {
    const { args, folder, cwd = folder, forkServer, ...shared } = command;
    const serversFolder = this.#serversFolder;
    if (!forkServer || !serversFolder) return undefined;
    // A fork inherits all but its arguments, its files and its time, so the server is started as the run would be.
    const key = JSON.stringify([
      forkServer,
      this.pathInside(folder, cwd),
      { ...shared, limits: { ...limits, seconds: 0 } },
    ]);
    const start = (use: (server: ForkServer) => void): Promise<unknown> =>
      withFolder(serversFolder, async (parent) => {
        const own = join(parent, basename(folder));
        const serving = { ...command, args: forkServer, folder: own, cwd: join(own, relative(folder, cwd)) };
        mkdirSync(serving.cwd, { recursive: true });
        const descriptor = openSync(own, 'r');
        const serve = (enclosed: string[], launch: Launch): Promise<unknown> => {
          const child = startLimited(enclosed, launch, limits, ['ignore', ...Array(5).fill('pipe')]);
          const server = new ForkServer(child, descriptor);
          use(server);
          return server.closed;
        };
        await this.#enclose({ ...serving, isNesting: true }, serve).finally(() => closeSync(descriptor));
      });
    const inside = args.map((arg) => this.pathInside(folder, arg));
    return this.#forkServers.run(key, start, (server) => server.run(inside, folder, limits));
  }

  /** Calls `start` with the whole command line that runs a command in isolation. */
  #enclose<Result>(
    command: SandboxCommand & { isNesting?: boolean },
    start: (args: string[], launch: Launch) => Promise<Result>,
  ): Promise<Result> {
    const { args, folder, scratch, inheritsStreams, isNesting, cwd = folder, env } = command;
    const { readable = [], hidden = [], path = [] } = command;
    const access = { writable: folder, scratch, readable, hidden: [...this.#hidden, ...hidden], isNesting };
    return this.#isolation.enclose(access, ({ args: enclosing, HOME, TMPDIR }) => {
      const variables = { ...VARIABLES, PATH: [...path, ...SYSTEM_PATH].join(':'), HOME, TMPDIR, ...env };
      const enclosed = [
        ...enclosing,
        ...['/usr/bin/env', '-i', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)],
        // `env` would take a program whose path has `=` for a variable.
        ...['/bin/sh', '-c', 'cd "$1" && shift && exec "$@"', 'sh'],
        ...[cwd, ...args].map((arg) => (scratch ? arg : this.pathInside(folder, arg))),
      ];
      // bubblewrap ends every process itself.
      const mark = this.#isolation === NO_ISOLATION ? `TMPDIR=${TMPDIR}` : '';
      return start(enclosed, { PATH: this.#userPath, mark, disk: dirname(folder), inheritsStreams });
    });
  }
}
