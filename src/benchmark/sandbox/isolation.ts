import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { followLinks } from './links.ts';

/** What an isolated command may use, besides the system's programs and libraries. */
export interface Access {
  /** The only folder in which the command's changes last. */
  writable: string;
  /** Files and folders. */
  readable: string[];
  /** The user's own folders. Of these the command sees only what is `readable`, wherever they lie. */
  hidden: string[];
}

/** How to start one command. */
export interface Enclosure {
  /** The arguments to put before the command. */
  args: string[];
  HOME: string;
  TMPDIR: string;
}

export interface Isolation {
  /** The path at which a command sees its writable folder. */
  pathInside(writable: string): string;
  /** Calls `run` to start a command that has no network, and only the given access to files. */
  enclose<Result>(access: Access, run: (enclosure: Enclosure) => Promise<Result>): Promise<Result>;
}

/** An isolation in which the command sees real paths, and has its home and temporary files in its writable folder. */
function inPlace(argsFor: (access: Access) => string[]): Isolation {
  return {
    pathInside: (writable) => writable,
    enclose: (access, run) =>
      run({
        args: argsFor(access),
        HOME: mkdtempSync(join(access.writable, 'home-')),
        TMPDIR: mkdtempSync(join(access.writable, 'tmp-')),
      }),
  };
}

/** Root may ignore a file's permissions, so tests of permissions would fail. This gives up that right where it can. */
const OBEY_PERMISSIONS = `
drop='setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all'
if $drop true 2>/dev/null; then exec $drop "$@"; else exec "$@"; fi`;

export const NO_ISOLATION = inPlace(() => (process.getuid?.() === 0 ? ['/bin/sh', '-c', OBEY_PERMISSIONS, 'sh'] : []));

export const SANDBOX_EXEC = inPlace(({ writable, readable, hidden }) => {
  const under = (paths: string[]): string =>
    paths.map((path) => `(subpath ${JSON.stringify(followLinks(path)?.target ?? path)})`).join(' ');
  const rules = [
    '(version 1) (allow default) (deny network*) (deny file-write*)',
    `(deny file-read-data ${under(hidden)} (regex #"/pip[.]conf$"))`,
    `(allow file-read-data ${under([writable, ...readable])})`,
    `(allow file-write* ${under([writable, '/dev'])})`,
  ];
  return ['sandbox-exec', '-p', rules.join(' ')];
});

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
