import { homedir } from 'node:os';
import { execa } from 'execa';
import { DatasheetError } from '../model/failure.ts';

/** Returns the arguments to put before a command, so that it has no network and can write only in `folder`. */
export type Sandbox = (folder: string, readable: string[]) => string[];

export const NO_SANDBOX: Sandbox = () => [];

/** The only system paths that bubblewrap exposes. The home folder and the sockets under /run stay hidden. */
const SYSTEM_PATHS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/nix/store',
  ...['alternatives', 'ld.so.cache', 'localtime', 'hosts', 'passwd', 'ssl/certs'].map((name) => `/etc/${name}`),
];

const bubblewrap: Sandbox = (folder, readable) => [
  ...[
    'bwrap',
    '--unshare-all',
    '--die-with-parent',
    '--new-session',
    '--cap-drop',
    'ALL',
    '--dev',
    '/dev',
    '--proc',
    '/proc',
    '--tmpfs',
    '/tmp',
  ],
  ...[...SYSTEM_PATHS, ...readable].flatMap((path) => ['--ro-bind-try', path, path]),
  ...['--bind', folder, folder, '--remount-ro', '/'],
];

const sandboxExec: Sandbox = (folder, readable) => {
  const under = (paths: string[]): string => paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(' ');
  const rules = [
    '(version 1) (allow default) (deny network*) (deny file-write*)',
    `(deny file-read-data ${under([homedir()])})`,
    `(allow file-read-data ${under([folder, ...readable])})`,
    `(allow file-write* ${under([folder, '/dev'])})`,
  ];
  return ['sandbox-exec', '-p', rules.join(' ')];
};

/** Returns this platform's sandbox, after checking that it starts. Throws if it does not. */
export async function requireSandbox(folder: string): Promise<Sandbox> {
  const sandbox = process.platform === 'darwin' ? sandboxExec : bubblewrap;
  const [command = '', ...args] = sandbox(folder, []);
  const { failed, stderr } = await execa(command, [...args, '/usr/bin/env', 'true'], { reject: false });
  if (!failed) return sandbox;
  const cause = stderr ? `${command} cannot start (${stderr.split('\n')[0]})` : `${command} is not installed`;
  throw new DatasheetError(
    'system',
    `\`verify\` runs other people's code, and ${cause}. Install bubblewrap, or pass \`--no-sandbox\` on a machine that you can throw away.`,
  );
}
