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


def register_own_plugins():
    """Takes pytest's first step, which reads no file, and keeps its result for the first call of `pytest.main`."""
    from _pytest import config as module

    get_config = module.get_config
    config = get_config()
    for plugin in filter(inspect.ismodule, config.pluginmanager.get_plugins()):
        list_only_hooks_and_fixtures(plugin)

    def kept_config(args=(), plugins=None, **_):
        module.get_config = get_config
        # pytest before 5.1 does not keep its arguments.
        empty = getattr(config, "invocation_params", None)
        if empty:
            config.invocation_params = type(empty)(args=args, plugins=plugins, dir=empty.dir)
        return config

    module.get_config = kept_config


def list_only_hooks_and_fixtures(plugin):
    """Each run searches all that `dir` lists of a plugin for fixtures, which took a fifth of a short one."""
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

    register_own_plugins()
    # The result is not used. The call fills a cache that each run needs.
    inspect.getmodule(sys._getframe())
    sys.meta_path.remove(recorder)
    sys.path[:] = path
    if "pkg_resources" in NAMES:
        sys.exit("pkg_resources has listed the installed packages, and would never find the project among them.")
    getattr(gc, "freeze", gc.collect)()
    gc.enable()
    return fork_server.serve()
