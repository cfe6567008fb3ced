// Isolates a command on Linux. The command gets a root folder of its own, on disk, into which its writable folder is
// moved while it runs. That folder, the home folder and /tmp are then one mount, so a file can be renamed between them.
// The root is deleted after a kill, so a folder of the user's own is never moved there: it is mounted at its real path.

import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../dataset/text/paths.ts';
import { withFolder } from './files.ts';
import type { Access, Isolation } from './isolation.ts';
import { type FollowedPath, followLinks } from './links.ts';

const HOME = '/sandbox-home';
const TEMPORARY = ['/tmp', '/var/tmp'];
/** The id of the command's user and group. It is never root's, under which tests of permissions are skipped. */
const USER_ID = '1000';

/** The only system paths that are shown. The rest of /usr is where containers keep an application and its settings. */
export const SYSTEM_PATHS = [
  ...['/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'],
  ...['/usr', '/usr/local'].flatMap((prefix) =>
    ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec', 'include', 'share'].map((name) => `${prefix}/${name}`),
  ),
  ...['alternatives', 'ld.so.cache', 'ssl/certs', 'mime.types', 'os-release', 'protocols', 'services'].map(
    (name) => `/etc/${name}`,
  ),
];

/** These stand in for the machine's own files, which name its users and its neighbours. */
const ETC_FILES = {
  passwd: `root:x:0:0:root:/root:/bin/sh\nuser:x:${USER_ID}:${USER_ID}:user:${HOME}:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n`,
  group: `root:x:0:\nuser:x:${USER_ID}:\nnogroup:x:65534:\n`,
  hosts: '127.0.0.1 localhost\n::1 localhost\n',
  hostname: 'localhost\n',
  timezone: 'UTC\n',
};

/** `asUser` needs a user namespace. Root can do without one, in a container that allows none. */
export function bubblewrap({ asUser }: { asUser: boolean }): Isolation {
  const pathInside = (writable: string): string => `/${basename(writable)}`;
  return {
    canNest: asUser,
    pathInside,
    enclose: (access, run) =>
      withFolder(access.scratch ?? dirname(access.writable), async (root) => {
        // Where one of these is a link on this machine, it is one in the sandbox too.
        const temporary = TEMPORARY.map((path) => followLinks(path) ?? { target: path, links: new Map() });
        const TMPDIR = temporary[1]?.target ?? '';
        const args = [
          ...['bwrap', '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
          ...(asUser ? ['--unshare-user', '--uid', USER_ID, '--gid', USER_ID] : []),
          ...['--hostname', 'localhost', '--bind', root, '/', '--dev', '/dev'],
          // The kernel mounts a new /proc only where a whole one is mounted already, and root's is not whole. This one is
          // out of reach under the next, and lets a new one be no more than read-only.
          ...(access.isNesting ? ['--ro-bind', '/proc', '/proc/whole'] : []),
          ...['--proc', '/proc'],
          // The kernel lets the real root change its settings, whatever that user is called in the sandbox.
          ...(process.getuid?.() === 0 ? ['--ro-bind', '/proc/sys', '/proc/sys'] : []),
          // Left alone, /dev/shm would be in memory, where no limit counts its files.
          ...['--bind', join(root, TMPDIR), '/dev/shm', '--remount-ro', '/dev'],
          ...['--symlink', '/usr/share/zoneinfo/UTC', '/etc/localtime', ...mounts(access, temporary)],
        ];
        const moved = access.scratch ? undefined : join(root, pathInside(access.writable));
        for (const name of ['etc', 'var', HOME, ...temporary.map(({ target }) => target)])
          mkdirSync(join(root, name), { recursive: true });
        for (const [name, text] of Object.entries(ETC_FILES))
          writeFileSync(join(root, 'etc', name), text, { mode: 0o444 });
        if (moved) renameSync(access.writable, moved);
        try {
          // Tests expect that an ordinary user cannot write in these.
          for (const name of ['etc', 'var', '.']) chmodSync(join(root, name), 0o555);
          // /tmp may hold the mount points of readable paths, and /var/tmp is empty.
          return await run({ args, HOME, TMPDIR });
        } finally {
          chmodSync(root, 0o700);
          if (moved) moveBack(moved, access.writable);
        }
      }),
  };
}

/** The arguments that show each path at its own place, with the links that lead to it, and empty the hidden ones. */
function mounts({ writable, scratch, readable, hidden }: Access, temporary: FollowedPath[]): string[] {
  const system = SYSTEM_PATHS.filter((path) => !hidden.includes(path));
  const shown = [...system, ...readable].flatMap((path) => followLinks(path) ?? []);
  const entries = new Map<string, string[]>();
  for (const { target } of shown) entries.set(target, ['--ro-bind', target, target]);
  if (scratch) entries.set(writable, ['--bind', writable, writable]);
  for (const { links } of [...shown, ...temporary])
    for (const [link, text] of links) entries.set(link, ['--symlink', text, link]);
  const emptied = hidden.flatMap((path) => followLinks(path)?.target ?? []).filter((path) => !entries.has(path));

  // A folder sorts before its contents. What lies in a folder that is shown needs no mount of its own,
  // unless it differs in whether it can be written.
  const args: string[] = [];
  const applied: string[] = [];
  for (const path of [...new Set([...entries.keys(), ...emptied])].sort()) {
    const isShown = entries.has(applied.findLast((folder) => isWithin(path, folder)) ?? '');
    if (isShown === entries.has(path) && !(scratch && isWithin(path, writable))) continue;
    const empty = (): string[] => (statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]);
    args.push(...(entries.get(path) ?? empty()));
    applied.push(path);
  }
  return [...args, ...applied.flatMap((path) => (entries.has(path) ? [] : ['--remount-ro', path]))];
}

/** The command may have deleted its folder, or left a link in its place. An empty folder then stands for it. */
export function moveBack(moved: string, folder: string): void {
  try {
    renameSync(moved, folder);
    if (!lstatSync(folder).isDirectory()) rmSync(folder);
  } catch {}
  mkdirSync(folder, { recursive: true });
}
