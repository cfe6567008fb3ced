"""Compiles a project's modules ahead of its tests, and lets a run use the result. See src/benchmark/languages/python/bytecode.ts.

Usage: python -I -S cached_bytecode.py FOLDER, with a JSON list of paths in FOLDER/paths. Python 2.7 must be able to import this module.
"""
import json
import marshal
import os
import signal
import sys
import warnings
from hashlib import sha256

# The project's files that this run has imported, and those of them that it had to compile itself.
IMPORTED, COMPILED = [], []


def entry_name(path, source):
    return sha256(path.encode("utf-8", "surrogateescape") + b"\0" + source).hexdigest()


def header_of(magic_number, marshalled):
    """An entry that another kind of Python wrote, or that a crash has damaged, does not start with this."""
    return magic_number + sha256(marshalled).digest()


def use(folder):
    """Makes every later import take a module's code from this folder, if that has an entry for the very same source."""
    import _imp
    from importlib.machinery import SourceFileLoader
    from importlib.util import MAGIC_NUMBER

    tree, names = os.getcwd() + os.sep, set(os.listdir(folder))
    # Tests may replace these functions with mocks.
    source_to_code, open_file, loads, set_timer = SourceFileLoader.source_to_code, open, marshal.loads, signal.setitimer

    def cached_source_to_code(loader, data, path, *args, **options):
        __tracebackhide__ = True
        if type(data) is bytes and type(path) is str and path.startswith(tree) and not options:
            IMPORTED.append(path[len(tree) :])
            name = entry_name(path[len(tree) :], data)
            if name in names:
                with open_file(folder + "/" + name, "rb") as file:
                    entry = file.read()
                marshalled = entry[len(header_of(MAGIC_NUMBER, b"")) :]
                if entry.startswith(header_of(MAGIC_NUMBER, marshalled)):
                    code = loads(marshalled)
                    _imp._fix_co_filename(code, path)
                    return code
            COMPILED.append(path[len(tree) :])
        # A run that has fewer entries than the one that set its limit on CPU time must not pass it for that.
        timer = set_timer(signal.ITIMER_PROF, 0)
        try:
            return source_to_code(loader, data, path, *args, **options)
        finally:
            if timer[0]:
                set_timer(signal.ITIMER_PROF, *timer)

    SourceFileLoader.source_to_code = cached_source_to_code


def compile_files(folder):
    """A file that gives an error or a warning gets an empty entry, so that each run meets that for itself."""
    from importlib.util import MAGIC_NUMBER

    warnings.simplefilter("error")
    with open(os.path.join(folder, "paths"), encoding="utf-8") as listed:
        paths = json.load(listed)
    for path in paths:
        with open(path, "rb") as file:
            source = file.read()
        try:
            marshalled = marshal.dumps(compile(source, path, "exec", dont_inherit=True))
            entry = header_of(MAGIC_NUMBER, marshalled) + marshalled
        except Exception:
            entry = b""
        with open(os.path.join(folder, entry_name(path, source)), "wb") as file:
            file.write(entry)


if __name__ == "__main__":
    compile_files(sys.argv[1])
