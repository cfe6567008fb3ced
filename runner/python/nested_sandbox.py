"""Gives a forked process a sandbox of its own, which looks like the one that src/benchmark/sandbox/bubblewrap.ts made for its server."""
import ctypes
import errno
import fcntl
import itertools
import os
import re
import socket
import stat
import struct

NEW_MOUNTS, NEW_CGROUP, NEW_HOSTNAME, NEW_IPC = 0x20000, 0x2000000, 0x4000000, 0x8000000
NEW_USER, NEW_PROCESSES, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
READ_ONLY, NO_SETUID, NO_DEVICES, NO_PROGRAMS, BIND, RECURSIVE = 1, 2, 4, 8, 0x1000, 0x4000
DETACH = 2
SET_INTERFACE_FLAGS, INTERFACE_UP = 0x8914, 1
DROP_FROM_BOUNDING_SET, CAPABILITIES_VERSION = 24, 0x20080522


def system_call(name):
    function = getattr(ctypes.CDLL(None, use_errno=True), name)

    def call(*args):
        if function(*[ctypes.c_ulong(arg) if isinstance(arg, int) else os.fsencode(arg) if isinstance(arg, str) else arg for arg in args]):
            raise OSError(ctypes.get_errno(), name)

    return call


unshare, mount, unmount, pivot_root, prctl, capset = map(system_call, ["unshare", "mount", "umount2", "pivot_root", "prctl", "capset"])


class Layout(object):
    """What this sandbox's root holds, down to its mount points. A folder comes before its contents."""

    def __init__(self):
        self.cwd = os.getcwd()
        writable = "/" + self.cwd.split("/")[1]
        # The tool puts each run's root here, with the run's writable folder in it.
        self.run_root = writable + "/root"
        self.entries, self.mounts = [], []
        with open("/proc/self/mountinfo", "rb") as lines:
            escaped = [line.split(b" ")[4] for line in lines]
        mounted = set(os.fsdecode(re.sub(br"\\(\d{3})", lambda code: bytes([int(code.group(1), 8)]), path)) for path in escaped)

        def add_contents(folder):
            for entry in os.scandir(folder):
                if entry.path == writable:
                    continue
                mode = entry.stat(follow_symlinks=False).st_mode
                content = b""
                if entry.path in mounted:
                    self.mounts.append(entry.path)
                elif entry.is_symlink():
                    content = os.readlink(entry.path)
                elif entry.is_file():
                    with open(entry.path, "rb") as file:
                        content = file.read()
                self.entries.append((entry.path, mode, content))
                if stat.S_ISDIR(mode) and entry.path not in mounted:
                    add_contents(entry.path)

        add_contents("/")
        self.mounts.remove("/proc")

    def copy_to_run_root(self):
        for path, mode, content in self.entries:
            if stat.S_ISDIR(mode):
                os.mkdir(self.run_root + path)
            elif stat.S_ISLNK(mode):
                os.symlink(content, self.run_root + path)
            else:
                with open(self.run_root + path, "wb") as file:
                    file.write(content)
        for path, mode, _ in self.entries:
            if not stat.S_ISLNK(mode) and path not in self.mounts:
                os.chmod(self.run_root + path, stat.S_IMODE(mode))
        os.chmod(self.run_root, 0o555)


def leave_user_and_processes():
    """Enters a new user namespace, as the same user. This process's next child is process 1 of a new PID namespace."""
    user, group = os.getuid(), os.getgid()
    unshare(NEW_USER | NEW_PROCESSES)
    for name, text in [("setgroups", "deny"), ("uid_map", "%d %d 1" % (user, user)), ("gid_map", "%d %d 1" % (group, group))]:
        with open("/proc/self/" + name, "w") as file:
            file.write(text)


def enter(layout):
    """Leaves the other namespaces and the server's root behind, and gives up the rights with which it did so."""
    os.setsid()
    unshare(NEW_MOUNTS | NEW_CGROUP | NEW_HOSTNAME | NEW_IPC | NEW_NETWORK)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))

    root = layout.run_root
    layout.copy_to_run_root()
    mount(root, root, None, BIND, None)
    # These are read-only, and the kernel lets no inner namespace change that. The two in /dev that are not are covered.
    for path in layout.mounts:
        mount(path, root + path, None, BIND | RECURSIVE, None)
    mount(root + os.environ["TMPDIR"], root + "/dev/shm", None, BIND, None)
    mount("devpts", root + "/dev/pts", "devpts", NO_SETUID | NO_PROGRAMS, "newinstance,ptmxmode=0666,mode=620")
    try:
        mount("proc", root + "/proc", "proc", NO_SETUID | NO_DEVICES | NO_PROGRAMS, None)
    except PermissionError:
        # For root, bubblewrap makes parts of /proc read-only. The kernel then allows only a new one that is all read-only.
        mount("proc", root + "/proc", "proc", NO_SETUID | NO_DEVICES | NO_PROGRAMS | READ_ONLY, None)
    os.chdir(root)
    pivot_root(".", ".")
    unmount(".", DETACH)
    os.chdir(layout.cwd)
    drop_capabilities()


def drop_capabilities():
    try:
        for capability in itertools.count():
            prctl(DROP_FROM_BOUNDING_SET, capability, 0, 0, 0)
    except OSError as error:
        # This error comes after the last capability that the kernel knows.
        if error.errno != errno.EINVAL:
            raise
    capset(ctypes.create_string_buffer(struct.pack("Ii", CAPABILITIES_VERSION, 0)), ctypes.create_string_buffer(24))
