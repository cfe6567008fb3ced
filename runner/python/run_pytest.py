"""Runs pytest for a task's `run`, with the same options of the project as when its tests are graded.

Usage: python run_pytest.py ARGUMENT... It must work on Python 2.7 and with pytest 3.
"""
import re
import sys


def filter_project_options():
    """Keeps only the project's `addopts` that decide how tests are loaded. Others, like -x or --cov, get in the way."""
    from _pytest.config import Config

    getini = Config.getini

    def first_addopts(config, name):
        if name != "addopts":
            return getini(config, name)
        Config.getini = getini
        options = " ".join(getini(config, name))
        return " ".join(re.findall(r"(?<!\S)(?:-p ?|--import-mode[= ]|--asyncio-mode[= ])\S+", options)).split()

    Config.getini = first_addopts


def ignore_unittest_main():
    """Lets pytest import a test file that ends in a bare `unittest.main()`, which would otherwise end the process."""
    import unittest

    start = unittest.TestProgram.__init__

    def start_unless_imported(*args, **options):
        caller = sys._getframe(1)
        if caller.f_code.co_name != "<module>" or caller.f_globals.get("__name__") == "__main__":
            start(*args, **options)

    unittest.TestProgram.__init__ = start_unless_imported


if __name__ == "__main__":
    del sys.path[0]
    import pytest

    filter_project_options()
    ignore_unittest_main()
    sys.argv[0] = "pytest"
    sys.exit(pytest.main())
