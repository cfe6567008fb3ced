"""Imports pytest in a fork server, before any project is known. Python 2.7 must be able to import this module."""
import gc
import inspect
import sys

# The top-level names that the server asked for, whether or not it found them. A project with such a module cannot be forked.
NAMES = set()


class NameRecorder(object):
    def find_spec(self, name, *_):
        NAMES.add(name.partition(".")[0])


def use_libraries(libraries):
    """Takes these scripts' folder off the import path, and adds the packages that lie in the user's home folder."""
    del sys.path[0]
    sys.path.extend(str(path) for path in libraries if path not in sys.path and "site-packages" in path)


def list_only_hooks_and_fixtures(plugin):
    """Each run searches all that `dir` lists of pytest's own plugins twice, which took a quarter of a short one."""
    from _pytest.fixtures import getfixturemarker

    others = set(name for name, value in vars(plugin).items() if not (name.startswith("pytest") or getfixturemarker(value)))
    plugin.__dir__ = lambda: set(vars(plugin)) - others


def start_server(libraries):
    """Returns the command line of each run, in a process of its own."""
    path, recorder = list(sys.path), NameRecorder()
    sys.meta_path.insert(0, recorder)
    gc.disable()
    import fork_server

    use_libraries(libraries)
    # Only what every run imports before its first conftest.py, which may change where modules are found.
    import ctypes.util
    import pytest
    import unittest
    from _pytest.config import get_config

    for plugin in filter(inspect.ismodule, get_config().pluginmanager.get_plugins()):
        list_only_hooks_and_fixtures(plugin)
    # The result is not used. The call fills a cache that each run needs.
    inspect.getmodule(sys._getframe())
    sys.meta_path.remove(recorder)
    sys.path[:] = path
    if "pkg_resources" in NAMES:
        sys.exit("pkg_resources has listed the installed packages, and would never find the project among them.")
    getattr(gc, "freeze", gc.collect)()
    gc.enable()
    return fork_server.serve()
