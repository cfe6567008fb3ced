import { homedir } from 'node:os';

/** The folders that an isolated command may use, besides the system's own. */
export interface Access {
  /** The only folder that the command can change. */
  writable: string;
  /** A folder inside `writable`, for temporary files. */
  temporary: string;
  readable: string[];
  cwd: string;
}

export interface Isolation {
  /** Returns the arguments to put before a command, so that it has no network and only the given access to files. */
  args(access: Access): string[];
  /**
   * Where the command sees its temporary folder, if not at its real path. Tests expect a short path that is apart from
   * the checkout.
   */
  temporaryPath?: string;
}

export const NO_ISOLATION: Isolation = { args: () => [] };

/** The only system paths that bubblewrap exposes. The home folder and the sockets under /run stay hidden. */
const SYSTEM_PATHS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'],
  ...[
    ...['alternatives', 'ld.so.cache', 'localtime', 'hosts', 'passwd', 'group', 'ssl/certs'],
    ...['mime.types', 'os-release', 'protocols', 'services'],
  ].map((name) => `/etc/${name}`),
];

const bubblewrap: Isolation['args'] = ({ writable, temporary, readable, cwd }) => [
  ...['bwrap', '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...['--dev', '/dev', '--proc', '/proc'],
  // Left alone, these folders would be in memory, where no limit counts their files.
  ...['/tmp', '/var/tmp', '/dev/shm'].flatMap((path) => ['--bind', temporary, path]),
  ...['--remount-ro', '/dev'],
  ...[...SYSTEM_PATHS, ...readable].flatMap((path) => ['--ro-bind-try', path, path]),
  ...['--bind', writable, writable, '--remount-ro', '/', '--chdir', cwd],
];

const sandboxExec: Isolation['args'] = ({ writable, readable }) => {
  const under = (paths: string[]): string => paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');
  const rules = [
    '(version 1) (allow default) (deny network*) (deny file-write*)',
    `(deny file-read-data ${under([homedir()])})`,
    `(allow file-read-data ${under([writable, ...readable])})`,
    `(allow file-write* ${under([writable, '/dev'])})`,
  ];
  return ['sandbox-exec', '-p', rules.join(' ')];
};

export const PLATFORM_ISOLATION: Isolation =
  process.platform === 'darwin' ? { args: sandboxExec } : { args: bubblewrap, temporaryPath: '/var/tmp' };

/** Says why the isolating program did not start, and what to do, from the exit code and the output of a trial. */
export function isolationRemedy(exitCode: number | null, output: string): string {
  const orGoWithout = 'or pass `--no-sandbox` on a machine that you can throw away.';
  if (exitCode === 127) return `bwrap is not installed. Install bubblewrap, ${orGoWithout}`;
  const cause = `the sandbox cannot start (${output.trim().split('\n')[0]})`;
  if (/uid map|RTM_NEWADDR/.test(output)) {
    return `${cause}. On Ubuntu 24.04 and later, AppArmor denies it a user namespace. Run \`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\`, ${orGoWithout}`;
  }
  return `${cause}. Allow this user to make namespaces, ${orGoWithout}`;
}
