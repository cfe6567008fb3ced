"""Prints, as JSON, what this Python is and which of its files the sandbox must show.

src/benchmark/languages/python/interpreters.ts runs this on each of the machine's Pythons. It must work on Python 2.7.
A prefix is never shown whole, and neither is sys.path: either may be a folder of the user's own files.
"""
import fnmatch
import json
import os
import platform
import re
import sys

del sys.path[0]
BASE = getattr(sys, "real_prefix", None) or getattr(sys, "base_prefix", sys.prefix)
PYTHON_COMMAND = re.compile(r"(python|pypy)[\d.]*[a-z]?(-config)?$")


def names_in(folder):
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def interpreter_paths():
    """The programs, the standard library, and the shared libraries and headers that came with them."""
    paths = [os.path.join(sys.prefix, "pyvenv.cfg"), os.path.dirname(os.__file__)]
    # conda keeps the programs and the data that packages need in the environment.
    is_conda = os.path.isdir(os.path.join(BASE, "conda-meta"))
    for name in ["lib", "lib64", "include"] + (["bin", "libexec", "share", "ssl"] if is_conda else []):
        paths += [os.path.join(prefix, name) for prefix in (BASE, getattr(sys, "base_exec_prefix", BASE))]
    for folder in [os.path.join(sys.prefix, "bin"), os.path.join(BASE, "bin")]:
        paths += [os.path.join(folder, name) for name in names_in(folder) if PYTHON_COMMAND.match(name)]
    # A virtual environment that has a copy of its Python finds the original by the path in pyvenv.cfg.
    return paths + [getattr(sys, "_base_executable", None) or sys.executable]


def shared_libraries():
    """The libraries that Python and its usual extensions load, under each of their names. They may lie anywhere."""
    for module in ["_ssl", "_sqlite3", "_ctypes", "_bz2", "_lzma", "zlib"]:
        try:
            __import__(module)
        except ImportError:
            pass
    if not os.path.exists("/proc/self/maps"):
        return
    with open("/proc/self/maps") as maps:
        loaded = set(re.findall(r"(?m) (/.*)/(lib[^/\n]*?)[-.\d]*\.so[.\d]*$", maps.read()))
    for folder, stem in loaded:
        if not folder.startswith(("/usr/lib", "/lib")):
            for name in fnmatch.filter(names_in(folder), stem + "*.so*"):
                yield os.path.join(folder, name)


def installed_commands(library):
    """The commands and shared libraries that the packages in a folder installed outside it."""
    records = [os.path.join(library, name, "RECORD") for name in names_in(library) if name.endswith(".dist-info")]
    for record in filter(os.path.isfile, records):
        with open(record, "rb") as lines:
            for path in re.findall(br"(?m)^(?:\.\./)+(?:bin/[\w.+-]+|lib[\w.+-]+)(?=,)", lines.read()):
                yield os.path.normpath(os.path.join(library, path.decode("ascii")))


def main():
    libraries = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    names = [name for library in reversed(libraries) for name in names_in(library)]
    found = filter(None, [re.match(r"([^-]+)-([^-]+).*[.](dist|egg)-info$", name) for name in names])
    packages = dict((re.sub("[_.]+", "-", each.group(1).lower()), each.group(2)) for each in found)
    paths = interpreter_paths() + list(shared_libraries())
    paths += [path for library in libraries for path in installed_commands(library)]
    description = {
        "executable": sys.executable,
        "version": platform.python_version(),
        "paths": sorted(set(filter(os.path.exists, paths))),
        "libraries": libraries,
        "packages": packages,
        "hasPytest": "_pytest" in names or "pytest" in packages,
    }
    print("\n" + json.dumps(description))


if __name__ == "__main__":
    main()
