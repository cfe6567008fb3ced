import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sortedBy } from '../../dataset/text/order.ts';
import { followLinks } from './links.ts';

/** What an isolated command may use, besides the system's programs and libraries. */
export interface Access {
  /** The only folder in which the command's changes last. */
  writable: string;
  /** Set if `writable` is the user's own, and so must stay where it is. Home and temporary files then go in this folder. */
  scratch?: string;
  /** Files and folders. */
  readable: string[];
  /** Files and folders. Of these the command sees only what is `readable` inside them, wherever they lie. */
  hidden: string[];
  /** Set for a fork server, which makes sandboxes inside its own. */
  isNesting?: boolean;
}

/** How to start one command. */
export interface Enclosure {
  /** The arguments to put before the command. */
  args: string[];
  HOME: string;
  TMPDIR: string;
}

export interface Isolation {
  /** Whether a fork server may be able to make sandboxes inside this one. */
  canNest?: boolean;
  /** The path at which a command sees its writable folder, unless it has a `scratch`. */
  pathInside(writable: string): string;
  /** Calls `run` to start a command that has no network, and only the given access to files. */
  enclose<Result>(access: Access, run: (enclosure: Enclosure) => Promise<Result>): Promise<Result>;
}

/** An isolation in which the command sees real paths. */
function inPlace(argsFor: (access: Access) => string[]): Isolation {
  return {
    pathInside: (writable) => writable,
    enclose: (access, run) =>
      run({
        args: argsFor(access),
        HOME: mkdtempSync(join(access.scratch ?? access.writable, 'home-')),
        TMPDIR: mkdtempSync(join(access.scratch ?? access.writable, 'tmp-')),
      }),
  };
}

/** Root may ignore a file's permissions, so tests of permissions would fail. This gives up that right where it can. */
const OBEY_PERMISSIONS = `
drop='setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all'
if $drop true 2>/dev/null; then exec $drop "$@"; else exec "$@"; fi`;

export const NO_ISOLATION = inPlace(() => (process.getuid?.() === 0 ? ['/bin/sh', '-c', OBEY_PERMISSIONS, 'sh'] : []));

export const SANDBOX_EXEC = inPlace(({ writable, scratch = writable, readable, hidden }) => {
  const rulesFor = (action: string, paths: string[]): { path: string; action: string }[] =>
    paths.map((path) => ({ path: followLinks(path)?.target ?? path, action }));
  const byPath = [
    ...rulesFor('deny file-read-data', hidden),
    ...rulesFor('deny file-write*', readable),
    ...rulesFor('allow file-read-data', [writable, scratch, ...readable]),
    ...rulesFor('allow file-write*', [writable, scratch, '/dev']),
    // As on Linux, a command may connect to a Unix socket that it is shown.
    ...rulesFor(
      'allow network-outbound',
      readable.filter((path) => statSync(path, { throwIfNoEntry: false })?.isSocket()),
    ),
  ];
  const rules = [
    '(version 1) (allow default) (deny network*) (deny file-write*) (deny file-read-data (regex #"/pip[.]conf$"))',
    // The last rule that matches holds, and a folder sorts before its contents.
    ...sortedBy(byPath, ({ path }) => path).map(({ path, action }) => `(${action} (subpath ${JSON.stringify(path)}))`),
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
